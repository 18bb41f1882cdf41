"""Takes the shared layer out of a trained model, to serve frozen in a new classifier."""

from cws.classify.classifier import KIND, Classifier
from cws.classify.embedders import Embedder
from cws.classify.storage import SharedLayer
from cws.errors import InputError, ModelError
from cws.files.reading import StrPath
from cws.model.store import read_metadata


def frozen_layer(source: StrPath, max_length: int) -> Embedder:
    """`source` is a classifier's folder, or a segmenter's name or folder."""
    # The segmenter's modules import numba, which a classifier has no other use for.
    from cws.classify.segmenter_layer import SegmenterLayer
    from cws.model.tagger import find_model

    folder = find_model(source)
    try:
        read_metadata(folder, KIND)
    except ModelError:  # If it is no segmenter either, this says what is wrong with it.
        return SegmenterLayer.load(source, max_length).requires_grad_(False)
    network = Classifier.load(folder).network
    embedder, extractor = network.readers[0], network.main.extractor
    if embedder is None or extractor is None or extractor.encoders.shared is None:
        raise InputError(
            f"{source} trained no shared encoder; transfer from a model of method fs, sp or asp"
        )
    return SharedLayer(embedder, extractor.encoders.shared, network.recipe).requires_grad_(False)
