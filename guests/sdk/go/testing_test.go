package tfwasm

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

func TestANewContextAppliesACreateWithItsSeed(t *testing.T) {
	ctx := NewContext([32]byte{7})
	_, timed := ctx.Time()
	equal(t, ctx.Stream("a").Bytes(40), NewStream([32]byte{7}, "a").Bytes(40))
	equal(t, []bool{ctx.Applying(), ctx.Expired(), timed}, []bool{true, false, false})
	equal(t, ctx.Prior(), nil)
	equal(t, ctx.Settings().String("realm"), "")
}

func TestATestSetsEachCircumstanceAndReadsTheWarnings(t *testing.T) {
	noon := time.Date(2025, 7, 1, 12, 0, 0, 0, time.UTC)
	ctx := NewContext([32]byte{}).WithTime(noon).WithPrior(Object{"a": "old"}).
		WithSettings(Object{"realm": "home"}).WithExpiry().Planning()
	ctx.Warn(Path{"a"}, "careful", "why")
	drawn, timed := ctx.Time()
	equal(t, drawn, noon)
	equal(t, []bool{ctx.Applying(), ctx.Expired(), timed}, []bool{false, true, true})
	equal(t, []string{ctx.Prior().String("a"), ctx.Settings().String("realm")}, []string{"old", "home"})
	equal(t, ctx.Warnings(), []Error{{Path{"a"}, "careful", "why"}})
}

func TestAHookThatIsCalledDirectlyPanicsInWords(t *testing.T) {
	for _, c := range []struct {
		hook func()
		want string
	}{
		{func() { new(Context).Stream("a") }, "tfwasm.NewContext(seed)"},
		{func() { (*Context)(nil).Stream("a") }, "tfwasm.NewContext(seed)"},
		{func() { new(Context).WithTime(time.Time{}) }, "tfwasm.NewContext(seed)"},
		{func() { Object{}.Int("length") }, `reads "length"`},
		{func() { Object{"a": Unknown{}}.String("a") }, "check IsKnown"},
	} {
		func() {
			defer func() {
				// The runtime prints any other struct as an address.
				cause, ok := recover().(fmt.Stringer)
				if !ok || !strings.Contains(cause.String(), c.want) {
					t.Errorf("got %v, want %q", cause, c.want)
				}
			}()
			c.hook()
		}()
	}
}
