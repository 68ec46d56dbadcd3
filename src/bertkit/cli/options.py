"""The arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from bertkit.errors import InputError
from bertkit.settings import Layers

ModelName = Annotated[str, Argument(metavar="MODEL", help="A model folder, or a Hugging Face name.")]
Data = Annotated[
    Path, Argument(metavar="DATA", help="A file of labelled text, or a folder with a sub-folder a class.")
]
Input = Annotated[Path | None, Argument(metavar="[INPUT]", help="A data file, or - for standard input.")]
Text = Annotated[list[str] | None, Option(help="A text, instead of INPUT. Repeatable.")]
Pair = Annotated[list[str] | None, Option(help="The second text of a pair, or the context of a question.")]
Choice = Annotated[list[str] | None, Option(help="One of the choices for --text. Repeatable.")]
Html = Annotated[Path | None, Option(metavar="FILE", help="Also write a page, which needs no network.")]

TextColumn = Annotated[
    list[str] | None, Option(metavar="COLUMN", help="A name, or a position from 1. Twice for a pair.")
]
LabelColumn = Annotated[str | None, Option(metavar="COLUMN", help="A name, or a position from 1.")]
ChoiceColumn = Annotated[list[str] | None, Option(metavar="COLUMN", help="For multiple choice. Repeatable.")]
GroupColumn = Annotated[
    str | None, Option(metavar="COLUMN", help="Keep rows that agree in it on one side of the split.")
]
Join = Annotated[bool, Option("--join", help="Read several text columns as one text, not as a pair.")]
Encoding = Annotated[str | None, Option(help="The file's encoding, such as cp932. Detected by default.")]

Out = Annotated[Path, Option(metavar="DIR", help="The folder for the model.")]
BaseModel = Annotated[str, Option(help="The model to start from: a folder, or a Hugging Face name.")]
Task = Annotated[
    str | None, Option(help="classify, multilabel, regress, tag, answer or choose. Inferred by default.")
]
Valid = Annotated[Path | None, Option(metavar="FILE", help="Validation rows. By default, a tenth of DATA.")]
LayerCount = Annotated[
    str | None, Option(metavar="N|all", help="Top layers to train; 0 trains only the head.")
]
Epochs = Annotated[int | None, Option(help="Passes over the data.")]
Lr = Annotated[float | None, Option(help="The peak learning rate.")]
BatchSize = Annotated[int | None, Option(help="Rows in one step. Memory does not depend on it.")]
MaxLength = Annotated[int | None, Option(help="The most pieces that the model reads at once.")]
Seed = Annotated[int, Option(help="The same seed gives the same result.")]
Resume = Annotated[bool, Option("--resume", help="Go on with a run that was stopped.")]
Overwrite = Annotated[bool, Option("--overwrite", help="Replace the model, or the stopped run, at --out.")]
SaveEvery = Annotated[float, Option(metavar="SECONDS", help="How often to save the state for --resume.")]

Device = Annotated[str, Option(help="auto, cpu, cuda, cuda:1, ...")]
Precision = Annotated[
    str, Option(metavar="auto|fp32|bf16", help="auto takes bf16 where the hardware has units for it.")
]
Threads = Annotated[int | None, Option(help="CPU threads. By default, the cores that this process may use.")]
Json = Annotated[bool, Option("--json", help="Print one JSON object a line.")]
Quiet = Annotated[bool, Option("--quiet", help="Print no progress.")]


def chosen_input(path: Path | None, texts: list[str] | None, choices: list[str] | None = None) -> Any:
    if (path is None) == (texts is None):
        raise InputError("Give either a file (or - for standard input) or --text.")
    if choices and not texts:
        raise InputError("--choice goes with --text. For a file, use --choice-column.")
    return [(text, *choices) for text in texts] if choices and texts else texts or path


def parse_layers(layers: str | None) -> Layers | None:
    if layers is None or layers.isdecimal():
        return None if layers is None else int(layers)
    if layers.lower() != "all":
        raise InputError(f"--layers must be a whole number from 0 up, or 'all', not '{layers}'.")
    return "all"


def passed_on(given: dict[str, Any]) -> dict[str, Any]:
    """A command's options, for the function of the same name. Only `--json` is the command line's own."""
    return {name: value for name, value in given.items() if name != "json"}
