"""Failures on probes that end a run."""

from harness.commands.compare.checks.evidence import Evidence
from harness.commands.compare.checks.tried import how_many
from harness.errors import HarnessError
from harness.study.models import Model


def refuse_broken(evidence: Evidence) -> None:
    for model in evidence.study.models:
        _refuse_r(evidence, model)
        _refuse_port(evidence, model)


def _refuse_r(evidence: Evidence, model: Model) -> None:
    """R may fail on a probe. If it fails on all, the model itself is at fault."""
    errors = [(probe, rounds[1][0].error) for probe, rounds in evidence.rounds(model)]
    if all(error for _, error in errors):
        raise HarnessError(f"R failed on every probe. In {errors[0][0]}: {errors[0][1]}")


def _refuse_port(evidence: Evidence, model: Model) -> None:
    if not evidence.port_errors:
        return
    probes = list(evidence.probes(model))
    failed = [each for each in probes if each.probe in evidence.port_errors]
    if not failed:
        return
    plainest = min(failed, key=lambda each: len(each.facts.traits.found))
    traits = plainest.facts.traits
    raise HarnessError(
        f"In {plainest.probe}: {evidence.port_errors[plainest.probe]}\n"
        f"That probe has {traits.in_words(evidence.study.features(traits.p))}.\n"
        f"Where R has an answer, Python fails {how_many((each.probe for each in failed), probes)}."
    )
