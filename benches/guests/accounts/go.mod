module guest

go 1.26

require terraform.local/tfwasm v0.0.0

// `tfwasm new` and `tfwasm build` write the SDK there.
replace terraform.local/tfwasm => ./.tfwasm/sdk
