// Kotlin's standard library writes to WASI's stdout, but cannot read its stdin.
@file:OptIn(ExperimentalWasmInterop::class, UnsafeWasmMemoryApi::class)

import kotlin.wasm.unsafe.UnsafeWasmMemoryApi
import kotlin.wasm.unsafe.withScopedMemoryAllocator

private const val CHUNK = 4096

@WasmImport("wasi_snapshot_preview1", "fd_read")
private external fun fdRead(descriptor: Int, vectors: Int, vectorCount: Int, bytesRead: Int): Int

fun readStdin(): String = withScopedMemoryAllocator { allocator ->
    val buffer = allocator.allocate(CHUNK)
    val vector = allocator.allocate(8)
    val bytesRead = allocator.allocate(4)
    vector.storeInt(buffer.address.toInt())
    (vector + 4).storeInt(CHUNK)

    val bytes = mutableListOf<Byte>()
    do {
        val errno = fdRead(0, vector.address.toInt(), 1, bytesRead.address.toInt())
        check(errno == 0) { "Reading stdin failed with error $errno" }
        repeat(bytesRead.loadInt()) { bytes += (buffer + it).loadByte() }
    } while (bytesRead.loadInt() > 0)
    bytes.toByteArray().decodeToString()
}
