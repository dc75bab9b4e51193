<!-- Fetches Kotlin's compiler and the libraries' sources, and compiles them with src/ as one module. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>example</groupId>
  <artifactId>calendar</artifactId>
  <version>0.1.0</version>

  <properties>
    <kotlin>2.4.20</kotlin>
    <serialization>1.13.0</serialization>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.jetbrains.kotlin</groupId>
      <artifactId>kotlin-compiler</artifactId>
      <version>${kotlin}</version>
    </dependency>
    <!-- `provided` keeps the rest off the compiler's own class path. -->
    <dependency>
      <groupId>org.jetbrains.kotlin</groupId>
      <artifactId>kotlin-serialization-compiler-plugin</artifactId>
      <version>${kotlin}</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.jetbrains.kotlin</groupId>
      <artifactId>kotlin-stdlib-wasm-wasi</artifactId>
      <version>${kotlin}</version>
      <type>klib</type>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.jetbrains.kotlinx</groupId>
      <artifactId>kotlinx-datetime</artifactId>
      <version>0.8.0</version>
      <classifier>sources</classifier>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.jetbrains.kotlinx</groupId>
      <artifactId>kotlinx-serialization-core</artifactId>
      <version>${serialization}</version>
      <classifier>sources</classifier>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.jetbrains.kotlinx</groupId>
      <artifactId>kotlinx-serialization-json</artifactId>
      <version>${serialization}</version>
      <classifier>sources</classifier>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-antrun-plugin</artifactId>
        <version>3.1.0</version>
        <configuration>
          <target>
            <delete dir="target/sources"/>
            <unzip src="${org.jetbrains.kotlinx:kotlinx-datetime:jar:sources}" dest="target/sources"/>
            <unzip src="${org.jetbrains.kotlinx:kotlinx-serialization-core:jar:sources}" dest="target/sources"/>
            <unzip src="${org.jetbrains.kotlinx:kotlinx-serialization-json:jar:sources}" dest="target/sources">
              <!-- This library has a jsWasmMain to use instead. -->
              <patternset excludes="nativeMain/"/>
            </unzip>

            <presetdef name="kotlinc">
              <java classname="org.jetbrains.kotlin.cli.js.KotlinWasmCompiler" classpathref="maven.runtime.classpath"
                    fork="true" failonerror="true">
                <arg line="-Xwasm-target=wasm-wasi -nowarn -ir-output-name calendar -libraries"/>
                <arg value="${org.jetbrains.kotlin:kotlin-stdlib-wasm-wasi:klib}"/>
              </java>
            </presetdef>
            <!-- Once to compile, and once to link. compile.args has what the libraries need. -->
            <kotlinc>
              <arg value="-Xplugin=${org.jetbrains.kotlin:kotlin-serialization-compiler-plugin:jar}"/>
              <arg value="-Xklib-relative-path-base=${basedir}"/>
              <arg value="@compile.args"/>
            </kotlinc>
            <kotlinc>
              <arg line="-Xir-produce-js -Xir-dce -ir-output-dir target/wasm"/>
              <arg value="-Xinclude=${basedir}/target/klib/calendar.klib"/>
            </kotlinc>
            <copy file="target/wasm/calendar.wasm" todir="." overwrite="true"/>
          </target>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
