# Goes with tests/release-1/random/main.tf.
output "seeded" {
  sensitive = true
  value = [
    random_assignment.a["seeded"],
    random_bytes.a["seeded"],
    random_id.a["seeded"],
    random_integer.a["seeded"],
    random_passphrase.a["seeded"],
    random_password.a["seeded"],
    random_pet.a["seeded"],
    random_shuffle.a["seeded"],
    random_string.a["seeded"],
    random_uuid.a["seeded"],
    random_uuid4.a["seeded"],
  ]
}
