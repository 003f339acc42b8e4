"""`npp-console rebuild`: a built-in plant's model, from its recipe and a seed."""

from pathlib import Path
from typing import Annotated

import typer

from npp_console.cli.options import ForceOption


def rebuild(
    plant: Annotated[str, typer.Argument(metavar="PLANT", help="The id of a built-in plant.")],
    output: Annotated[
        Path, typer.Option("-o", "--output", metavar="MODEL.h5", help="Where the model goes.")
    ],
    data: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="NPPAD's CSV runs, for pctran.")
    ] = None,
    hold_out: Annotated[
        int | None,
        typer.Option(min=0, max=3, metavar="FOLD", help="A fold of NPPAD to leave unseen."),
    ] = None,
    leave_out: Annotated[
        list[str] | None, typer.Option(metavar="EVENT", help="An event not to teach; repeatable.")
    ] = None,
    start_from: Annotated[
        Path | None,
        typer.Option(metavar="MODEL.h5", help="A model of this plant to train further."),
    ] = None,
    seed: Annotated[int | None, typer.Option(min=0, help="By default the recipe's.")] = None,
    updates: Annotated[
        int | None, typer.Option(min=1, metavar="COUNT", help="By default the recipe's.")
    ] = None,
    force: ForceOption = False,
) -> None:
    """Train a built-in plant's model again. It can take an hour or more on two cores."""
    from npp_console.cli.terminal import progress_bar
    from npp_console.diagnosis.model import Model
    from npp_console.learning.rebuilding import training_examples
    from npp_console.learning.recipes import read_recipe
    from npp_console.learning.training import fit_model
    from npp_console.plant.catalog import load_plant
    from npp_console.plant.errors import InputError
    from npp_console.plant.files import check_writable, not_one_of

    check_writable(output, force)
    folder = load_plant(plant)
    start = Model.load(start_from) if start_from else None
    for event in leave_out or ():
        if event not in folder.plant.event_by_id:
            raise InputError(f"--leave-out: {not_one_of(event, list(folder.plant.event_by_id))}")
        if start and event in start.classes:
            raise InputError(f"--leave-out: {start_from} has already learned {event}.")
    recipe = read_recipe(folder.path)
    given = {
        name: value for name, value in [("seed", seed), ("updates", updates)] if value is not None
    }
    recipe = recipe.model_copy(update={"settings": recipe.settings.model_copy(update=given)})
    examples = training_examples(folder, recipe, data, hold_out, leave_out or ())
    with progress_bar() as bar:
        task = bar.add_task("Preparing runs", total=None)

        def show(share: float) -> None:
            bar.update(task, description="Training", total=1, completed=share)

        sensors, step = folder.plant.inputs, folder.plant.step
        model = fit_model(sensors, step, examples, recipe.settings, show, start)
    model.save(output)
    print(f"Wrote {output}")
