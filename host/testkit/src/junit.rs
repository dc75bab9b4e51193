//! The report as JUnit XML, which CI services read.

use std::io::{self, Write};
use std::time::Duration;

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};
use tfwasm_value::printable;

use crate::{Report, TestResult};

impl Report {
    pub fn write_junit(&self, mut out: impl Write) -> io::Result<()> {
        let mut xml = Writer::new_with_indent(&mut out, ' ', 2);
        xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
        let (tests, failures) = (self.tests.len().to_string(), self.failed().to_string());
        let time = seconds(self.tests.iter().map(|test| test.duration).sum());
        let totals = [
            ("name", self.guest.as_str()),
            ("tests", &tests),
            ("failures", &failures),
            ("errors", "0"),
            ("time", &time),
        ];
        let suites = xml.create_element("testsuites").with_attributes(totals);
        suites.write_inner_content(|xml| {
            let suite = xml.create_element("testsuite").with_attributes(totals);
            suite
                .write_inner_content(|xml| self.write_suite(xml))
                .map(drop)
        })?;
        writeln!(out)?;
        out.flush()
    }

    fn write_suite(&self, xml: &mut Writer<impl Write>) -> io::Result<()> {
        xml.create_element("properties")
            .write_inner_content(|xml| {
                let seed = [("name", "seed"), ("value", &self.seed.to_string())];
                let property = xml.create_element("property").with_attributes(seed);
                property.write_empty().map(drop)
            })?;
        for test in &self.tests {
            xml.create_element("testcase")
                .with_attribute(("classname", legal(&test.group).as_str()))
                .with_attribute(("name", legal(&test.name).as_str()))
                .with_attribute(("time", seconds(test.duration).as_str()))
                .write_inner_content(|xml| write_details(xml, test))?;
        }
        Ok(())
    }
}

fn write_details(xml: &mut Writer<impl Write>, test: &TestResult) -> io::Result<()> {
    if let Some(failure) = test.failure.as_deref().map(legal) {
        xml.create_element("failure")
            .with_attribute(("message", failure.lines().next().unwrap_or_default()))
            .write_text_content(BytesText::new(&failure))?;
    }
    let (fuel, memory) = (test.usage.fuel, test.usage.memory);
    let mut lines = vec![format!("Peak fuel {fuel}, peak memory {memory} bytes")];
    lines.extend(test.warnings.iter().map(|text| format!("Warning: {text}")));
    xml.create_element("system-out")
        .write_text_content(BytesText::new(&legal(&lines.join("\n"))))
        .map(drop)
}

fn seconds(duration: Duration) -> String {
    format!("{:.3}", duration.as_secs_f64())
}

/// XML cannot hold most control characters or these two, even as character references.
fn legal(text: &str) -> String {
    printable(text)
        .replace('\u{fffe}', "\\u{fffe}")
        .replace('\u{ffff}', "\\u{ffff}")
}
