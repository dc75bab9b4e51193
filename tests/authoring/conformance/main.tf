locals {
  # The test puts guests/sdk/vectors.json here.
  vectors = jsondecode(file("vectors.json")).vectors

  values = {
    huge     = -123456789012345678901234567890123456789
    fraction = 3.14159265358979323846264338327950288
    tiny     = 1e-40
    infinite = 1 / 0
    nested   = { a = [1, "größe 🎲", { b = false }], "" = [] }
    # Megabytes, so that a runtime's heap grows while the host writes them.
    long = format("%03000000d", 1)
  }
}

output "replayed" {
  value = [
    for vector in local.vectors : provider::conformance::replay(
      vector.seed,
      vector.stream,
      [for bytes in vector.bytes : length(bytes) / 2],
      vector.below[*][0],
      [for row in vector.integer : slice(row, 0, 2)],
    )
  ]
}

output "changed_by_echo" {
  value = [for name, value in local.values : name if provider::conformance::echo(value) != value]
}

data "conformance_native" "draw" {
  for_each = { first = "a", again = "a", other = "b" }

  seed = each.value
}

output "native" {
  value = { for name, draw in data.conformance_native.draw : name => draw.result }
}

resource "conformance_word" "seeded" {
  seed   = "a"
  length = 12
}

ephemeral "conformance_word" "seeded" {
  seed   = "a"
  length = 12

  lifecycle {
    postcondition {
      condition     = self.result == conformance_word.seeded.result
      error_message = "One seed must give one word."
    }
  }
}

resource "terraform_data" "late" {
  input = "db"
}

resource "conformance_word" "late" {
  prefix = terraform_data.late.output
}

resource "conformance_shapes" "late" {
  anything = toset([terraform_data.late.output])
  owner    = { name = "a", tags = { team = terraform_data.late.output } }

  rule {
    port = length(terraform_data.late.output)
  }
}
