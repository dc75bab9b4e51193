module terraform.local/tfwasm

go 1.26
