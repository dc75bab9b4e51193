//! The __NAME__ guest. Build it with `tfwasm build`, and check it with `tfwasm test`.
//! Each call starts it afresh, with one JSON request on stdin. stdout is for the answer
//! alone, so log with `std.debug.print`, which `tfwasm call` shows.
//! tfwasm.toml sets a stack of 64 KiB, so take large buffers from the arena.

const std = @import("std");

// Zig's standard library changes with each release, so another one would fail less clearly.
comptime {
    const zig = @import("builtin");
    if (zig.zig_version.major != 0 or zig.zig_version.minor != 17)
        @compileError("This project needs Zig 0.17, and this is Zig " ++ zig.zig_version_string ++ ". Get it from https://ziglang.org/download/");
}

const alphabet = "abcdefghijklmnopqrstuvwxyz0123456789";

const schema =
    \\{
    \\  "name": "__NAME__",
    \\  "version": "0.1.0",
    \\  "resources": {
    \\    "__NAME___example": {
    \\      "description": "A random string of lowercase letters and digits.",
    \\      "seed": {"attribute": "seed"},
    \\      "keepers": "keepers",
    \\      "attributes": {
    \\        "length": {"type": "number", "default": 8, "whole": true, "min": 1, "max": 64, "description": "How many characters."},
    \\        "seed": {"type": "string", "optional": true, "description": "Equal seeds give equal results."},
    \\        "keepers": {"type": ["map", "string"], "optional": true, "description": "A change here draws a new result."},
    \\        "result": {"type": "string", "computed": true, "description": "The string."}
    \\      }
    \\    }
    \\  }
    \\}
;

/// The keys that this guest reads. The defaults are for the calls that lack them.
const Request = struct {
    call: []const u8,
    seed: []const u8 = "",
    arguments: ?struct { length: usize } = null,
};

fn answer(arena: std.mem.Allocator, request: Request, out: *std.Io.Writer) !void {
    @setRuntimeSafety(true); // ReleaseSmall builds fast, but checks no bounds or overflow unless asked.
    if (std.mem.eql(u8, request.call, "describe")) return out.writeAll(schema);
    if (!std.mem.eql(u8, request.call, "compute")) {
        // A refusal. To point at an argument, add `.path = .{"length"}`.
        const refusal = .{ .summary = "This guest has no such call", .detail = request.call };
        return std.json.Stringify.value(.{ .@"error" = refusal }, .{}, out);
    }

    var stream: Stream = try .init(request.seed, "result");
    const result = try arena.alloc(u8, request.arguments.?.length);
    for (result) |*character| character.* = alphabet[stream.below(alphabet.len)];
    try std.json.Stringify.value(.{ .value = .{ .result = result } }, .{}, out);
}

pub fn main(init: std.process.Init) !void {
    const arena = init.arena.allocator();

    var stdin = std.Io.File.stdin().readerStreaming(init.io, &.{});
    const line = try stdin.interface.allocRemaining(arena, .unlimited);
    const request = try std.json.parseFromSliceLeaky(Request, arena, line, .{ .ignore_unknown_fields = true });

    var buffer: [1024]u8 = undefined;
    var stdout = std.Io.File.stdout().writerStreaming(init.io, &buffer);
    try answer(arena, request, &stdout.interface);
    try stdout.interface.flush();
}

/// tfwasm's generator: one seed gives the same draws in any language, under any compiler.
const Stream = struct {
    const Hmac = std.crypto.auth.hmac.sha2.HmacSha256;

    named: Hmac,
    block: [Hmac.mac_length]u8 = undefined,
    drawn: u64 = 0,

    fn init(seed: []const u8, name: []const u8) !Stream {
        var key: [32]u8 = undefined;
        var named: Hmac = .init(try std.fmt.hexToBytes(&key, seed));
        named.update(name);
        return .{ .named = named };
    }

    fn byte(stream: *Stream) u8 {
        const offset: usize = @intCast(stream.drawn % stream.block.len);
        if (offset == 0) {
            var hmac = stream.named;
            hmac.update(&std.mem.toBytes(std.mem.nativeToBig(u64, stream.drawn / stream.block.len)));
            hmac.final(&stream.block);
        }
        stream.drawn += 1;
        return stream.block[offset];
    }

    /// A number from 0 to n - 1, each as likely as any other.
    fn below(stream: *Stream, n: usize) usize {
        const bits = std.math.log2_int_ceil(usize, n);
        while (true) {
            var number: usize = 0;
            for (0..(bits + 7) / 8) |_| number = number << 8 | stream.byte();
            number &= ~std.math.shl(usize, std.math.maxInt(usize), bits);
            if (number < n) return number;
        }
    }
};
