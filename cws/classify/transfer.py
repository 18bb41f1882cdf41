"""Takes the shared layer out of a trained model, to serve frozen in a new classifier."""

from cws.classify.classifier import Classifier
from cws.classify.embedders import Embedder
from cws.classify.storage import SharedLayer
from cws.errors import InputError
from cws.files.reading import StrPath


def frozen_layer(source: StrPath) -> Embedder:
    network = Classifier.load(source).network
    embedder, extractor = network.readers[0], network.main.extractor
    if embedder is None or extractor is None or extractor.encoders.shared is None:
        raise InputError(
            f"{source} trained no shared encoder; transfer from a model of method fs, sp or asp"
        )
    return SharedLayer(embedder, extractor.encoders.shared, network.recipe).requires_grad_(False)
