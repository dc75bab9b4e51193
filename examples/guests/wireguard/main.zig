//! Makes WireGuard key pairs, as `wg genkey` and `wg pubkey` do. A plain guest, in Zig.

const std = @import("std");
const base64 = std.base64.standard;
const Key = [32]u8;

// Zig's standard library changes with each release, so another one would fail less clearly.
comptime {
    const zig = @import("builtin");
    if (zig.zig_version.major != 0 or zig.zig_version.minor != 17)
        @compileError("This project needs Zig 0.17, and this is Zig " ++ zig.zig_version_string ++ ". Get it from https://ziglang.org/download/");
}

const Request = struct { call: []const u8, seed: []const u8 = "", id: []const u8 = "" };

/// The first 32 bytes of a stream of tfwasm's generator, which are its block 0.
fn draw(seed: []const u8, comptime stream: []const u8) !Key {
    var hmac_key: [32]u8 = undefined;
    var block: Key = undefined;
    const index: [8]u8 = @splat(0);
    std.crypto.auth.hmac.sha2.HmacSha256.create(&block, stream ++ index, try std.fmt.hexToBytes(&hmac_key, seed));
    return block;
}

fn decode(text: []const u8) !Key {
    var key: Key = undefined;
    if (try base64.Decoder.calcSizeForSlice(text) != key.len) return error.WrongLength;
    try base64.Decoder.decode(&key, text);
    return key;
}

fn writePair(private: Key, out: *std.Io.Writer) !void {
    const public = std.crypto.dh.X25519.recoverPublicKey(private);
    var texts: [2][base64.Encoder.calcSize(private.len)]u8 = undefined;
    try std.json.Stringify.value(.{ .value = .{
        .private_key = base64.Encoder.encode(&texts[0], &private),
        .public_key = base64.Encoder.encode(&texts[1], &public),
    } }, .{}, out);
}

fn answer(request: Request, out: *std.Io.Writer) !void {
    if (std.mem.eql(u8, request.call, "describe")) return out.writeAll(@embedFile("schema.json"));
    if (std.mem.eql(u8, request.call, "import")) {
        const private = decode(request.id) catch return out.writeAll(
            \\{"error": {"summary": "The id is not a private key", "detail": "Give 32 bytes in base64, as `wg genkey` prints."}}
        );
        return writePair(private, out);
    }
    // The schema asks for no other call, so this is `compute`.
    var private = try draw(request.seed, "private_key");
    std.crypto.ecc.Curve25519.scalar.clamp(&private);
    try writePair(private, out);
}

pub fn main(init: std.process.Init) !void {
    const arena = init.arena.allocator();

    var stdin = std.Io.File.stdin().readerStreaming(init.io, &.{});
    const line = try stdin.interface.allocRemaining(arena, .unlimited);
    const request = try std.json.parseFromSliceLeaky(Request, arena, line, .{ .ignore_unknown_fields = true });

    var buffer: [1024]u8 = undefined;
    var stdout = std.Io.File.stdout().writerStreaming(init.io, &buffer);
    try answer(request, &stdout.interface);
    try stdout.interface.flush();
}
