"""A pretrained Hugging Face transformer as an encoder of token ids."""

import json
from typing import Any

import torch
from torch import Tensor

from cws.errors import InputError, needs_extra
from cws.nn.encoders import Encoder, length_mask

with needs_extra("transformers"):
    import transformers


class PretrainedTransformer(Encoder):
    """Reads (batch, time) token ids, special tokens included."""

    def __init__(self, model: Any) -> None:
        super().__init__()
        self.model = model
        self.output_width = model.config.hidden_size
        if hasattr(model, "pooler"):
            model.pooler = None

    @classmethod
    def load(cls, name: str, n_layers: int | None = None) -> "PretrainedTransformer":
        """From a hub name or a local folder, keeping the first `n_layers` layers."""
        config = _from_pretrained(transformers.AutoConfig, name)
        if n_layers is not None:
            if n_layers > config.num_hidden_layers:
                raise InputError(f"{name} has only {config.num_hidden_layers} layers; keep fewer")
            config.num_hidden_layers = n_layers
        return cls(
            _from_pretrained(transformers.AutoModel, name, config=config, dtype=torch.float32)
        )

    @classmethod
    def from_description(cls, description: dict[str, Any]) -> "PretrainedTransformer":
        """An encoder of the described shape with random weights. It needs no network."""
        config = transformers.AutoConfig.for_model(**description)
        return cls(transformers.AutoModel.from_config(config))

    def description(self) -> dict[str, Any]:
        """The shape as JSON, to store beside the weights."""
        description = json.loads(self.model.config.to_json_string(use_diff=False))
        description.pop("_name_or_path", None)
        return description

    def forward(
        self, inputs: Tensor, lengths: Tensor | None = None, segments: Tensor | None = None
    ) -> Tensor:
        """`segments` says which text of a pair each token belongs to, for models that ask."""
        mask = None if lengths is None else length_mask(lengths, inputs.shape[1])
        given = {"input_ids": inputs, "attention_mask": mask}
        if getattr(self.model.config, "type_vocab_size", 0) > 1:
            given["token_type_ids"] = segments
        with torch.autocast(inputs.device.type, torch.bfloat16, _has_bfloat16(inputs.device)):
            return self.model(**given).last_hidden_state.float()


def load_tokenizer(name: str) -> Any:
    return _from_pretrained(transformers.AutoTokenizer, name)


def _has_bfloat16(device: torch.device) -> bool:
    # Emulated bfloat16 is slower than float32; the native kind is about four times faster.
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()


def _from_pretrained(loader: Any, name: str, **options: Any) -> Any:
    # transformers prints a progress bar and a report on the layers that were left out on purpose.
    logging = transformers.utils.logging
    verbosity, had_bar = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        return loader.from_pretrained(name, **options)
    except (OSError, ValueError) as error:
        cause = str(error).splitlines()[0]
        raise InputError(
            f"cannot load {name!r} ({cause}); name a Hugging Face model or a local folder"
        ) from error
    finally:
        logging.set_verbosity(verbosity)
        if had_bar:
            logging.enable_progress_bar()
