"""The structure, similarity lists and differences of treaties."""

from pathlib import Path
from typing import Any

from jurigraph import tables
from jurigraph.building.steps import Steps
from jurigraph.embeddings.encoder import encoded_anywhere, encoder_identity
from jurigraph.embeddings.latent import latent_vectors
from jurigraph.options import DEFAULT_ENCODER, TRAINED, PathLike, model_folder
from jurigraph.snapshot import DIFFERENCES, SENTENCE_VECTORS, STRUCTURE, TREATY_LISTS
from jurigraph.store import Store, fingerprint
from jurigraph.treaties import indexing
from jurigraph.treaties.categories import load_categoriser
from jurigraph.treaties.judge import load_judge
from jurigraph.treaties.stored import own_titles, stored_treaties


def choose_models(store: Store, encoder: PathLike | None, model: PathLike | None) -> None:
    """Later builds keep the choice."""
    if encoder:
        store.settings["encoder"] = str(Path(encoder).resolve() if Path(encoder).is_dir() else encoder)
    if model:
        load_judge(model_folder(model))  # a wrong folder fails before it is remembered
        store.settings["model"] = str(model_folder(model) or "")


def build_treaties(steps: Steps) -> None:
    store, basis = steps.store, steps.snapshot.treaties_fingerprint
    model = model_folder(store.settings.get("model"))
    judge, categoriser = load_judge(model), load_categoriser(model)
    encoder = store.settings.get("encoder", DEFAULT_ENCODER)
    # Vectors trained on the corpus change with it, so nothing is carried over.
    identity = fingerprint(basis, "latent") if encoder == TRAINED else encoder_identity(encoder)

    def made_by(name: str, maker: str) -> Path | None:
        """The last folder of this name, if the same model made it."""
        earlier = store.usable(name)
        return store.folder(name) if earlier and earlier.info["by"] == maker else None

    def structure(folder: Path, _: Path) -> None:
        taxonomy = tables.read(store, "keywords")
        indexing.write_structure(folder, stored_treaties(store), categoriser, own_titles(store), taxonomy)

    def similarity(folder: Path, scratch: Path) -> dict[str, Any]:
        indexing.write_similarity(folder, scratch, store.folder(STRUCTURE))
        return {"basis": basis}

    def vectors(folder: Path, _: Path) -> dict[str, Any]:
        encode = latent_vectors if encoder == TRAINED else lambda texts: encoded_anywhere(encoder, texts)
        indexing.write_vectors(folder, store.folder(STRUCTURE), encode, made_by(SENTENCE_VECTORS, identity))
        return {"by": identity}

    def differences(folder: Path, scratch: Path) -> dict[str, Any]:
        pairs = indexing.counterparts(scratch, store.folder(STRUCTURE), store.folder(SENTENCE_VECTORS))
        stage = indexing.stage_for(pairs, judge)
        indexing.write_differences(folder, store.folder(STRUCTURE), pairs, judge, made_by(DIFFERENCES, stage))
        return {"by": stage}

    steps.run(STRUCTURE, fingerprint(basis, categoriser.name), structure)
    steps.run(TREATY_LISTS, basis, similarity)
    steps.run(SENTENCE_VECTORS, fingerprint(basis, identity), vectors)
    steps.run(DIFFERENCES, fingerprint(basis, identity, judge.name, categoriser.name), differences)
