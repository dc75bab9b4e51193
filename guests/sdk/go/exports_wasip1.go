package tfwasm

// The canonical ABI passes a record of up to 16 words as that many parameters, and a larger one by
// address. The last two words of each request are its extras.

import "unsafe"

//go:wasmexport tfwasm:guest/schema@1.0.0#describe
func exportDescribe() unsafe.Pointer {
	document := lowerText(served.describe())
	return pin(&document)
}

//go:wasmexport tfwasm:guest/resources@1.0.0#validate
func exportValidate(k, name, nameLen, config, configLen, _, _, _ uint32) unsafe.Pointer {
	startCollector()
	return lowerAnswer(served.validate(kind(k), liftText(span{name, nameLen}), liftValue(span{config, configLen})))
}

//go:wasmexport tfwasm:guest/resources@1.0.0#plan
func exportPlan(address unsafe.Pointer) unsafe.Pointer {
	startCollector()
	request := (*abiPlanRequest)(address)
	ctx := &Context{seed: liftSeed(request.seed.present, request.seed.value), applying: request.applying}
	return lowerAnswer(served.plan(request.kind, liftText(request.typeName), ctx, &Plan{
		Config:   liftValue(request.config).object(),
		Prior:    liftValue(request.prior).object(),
		Proposed: liftValue(request.proposed).object(),
		Known:    request.known,
		Replace:  lift(request.replace, liftPath),
	}, liftValue(request.extras).object()))
}

//go:wasmexport tfwasm:guest/importing@1.0.0#import-state
func exportImportState(
	name, nameLen, id, idLen uint32,
	bytes, bytesLen uint32, timed bool, unixMS uint64,
	_, _ uint32,
) unsafe.Pointer {
	startCollector()
	s := liftSeed(true, abiSeed{span{bytes, bytesLen}, timed, unixMS})
	return lowerAnswer(served.importState(liftText(span{name, nameLen}), liftText(span{id, idLen}), s))
}

//go:wasmexport tfwasm:guest/importing@1.0.0#adopt
func exportAdopt(name, nameLen, prior, priorLen, proposed, proposedLen, _, _, _ uint32) unsafe.Pointer {
	startCollector()
	verdict, restated, failure := served.adopt(
		liftText(span{name, nameLen}), liftValue(span{prior, priorLen}), liftValue(span{proposed, proposedLen}))
	switch {
	case failure != nil:
		return pin(&abiVerdict{verdictFailed, lowerDiagnostics(failure)})
	case verdict.fits:
		return pin(&abiVerdict{verdictFits, lowerValue(restated)})
	case verdict.breaks:
		return pin(&abiVerdict{verdictBreaks, lowerMessage(verdict.rule)})
	}
	return pin(&abiVerdict{kind: verdictUndecided})
}

//go:wasmexport tfwasm:guest/upgrading@1.0.0#upgrade
func exportUpgrade(
	name, nameLen, source, sourceLen, version, state, stateLen uint32,
	bytes, bytesLen uint32, timed bool, unixMS uint64,
	_, _ uint32,
) unsafe.Pointer {
	startCollector()
	old := StoredState{liftText(span{source, sourceLen}), version, liftValue(span{state, stateLen}).object()}
	s := liftSeed(true, abiSeed{span{bytes, bytesLen}, timed, unixMS})
	return lowerAnswer(served.upgrade(liftText(span{name, nameLen}), old, s))
}

//go:wasmexport tfwasm:guest/spelling@1.0.0#normalize
func exportNormalize(name, nameLen, attribute, attributeLen, values, valuesLen, _, _ uint32) unsafe.Pointer {
	startCollector()
	return lowerAnswer(served.normalize(
		liftText(span{name, nameLen}), liftText(span{attribute, attributeLen}), liftValue(span{values, valuesLen})))
}

//go:wasmexport tfwasm:guest/functions@1.0.0#call
func exportCall(
	name, nameLen, arguments, argumentsLen uint32,
	seeded bool, bytes, bytesLen uint32, timed bool, unixMS uint64,
	_, _ uint32,
) unsafe.Pointer {
	startCollector()
	s := liftSeed(seeded, abiSeed{span{bytes, bytesLen}, timed, unixMS})
	return lowerAnswer(served.call(liftText(span{name, nameLen}), liftValue(span{arguments, argumentsLen}), s))
}
