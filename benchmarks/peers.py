"""Other runtimes on the same model. Each is a function from texts to logits, in batches sorted by length."""

import tempfile
import warnings
from functools import partial
from pathlib import Path

import common
import torch
import transformers

from bertkit.inference.int8 import import_openvino
from bertkit.optimize.quantizing import import_nncf

BATCH_SIZES = (2, 8, 32, 64)


class Peers:
    def __init__(self, folder, max_length=None, kind=transformers.AutoModelForSequenceClassification):
        self.folder, self.max_length, self.kind = folder, max_length, kind
        self.tokenizer = transformers.AutoTokenizer.from_pretrained(folder)

    def model(self, **options):
        return self.kind.from_pretrained(self.folder, **options)

    def batches(self, texts, size):
        ids = self.tokenizer(texts, truncation=True, max_length=self.max_length)["input_ids"]
        order = sorted(range(len(ids)), key=lambda index: len(ids[index]))
        for start in range(0, len(ids), size):
            rows = order[start : start + size]
            yield rows, dict(self.tokenizer.pad({"input_ids": [ids[row] for row in rows]}, return_tensors="np"))

    def at_its_best(self, run, texts, sizes=BATCH_SIZES):
        """With the batch size that is fastest on these texts."""
        functions = {size: partial(self._predict, run, size) for size in sizes}
        functions[sizes[-1]](texts[: sizes[-1]])
        seconds = common.in_turns({size: partial(function, texts) for size, function in functions.items()}, 1)
        return functions[min(seconds, key=seconds.get)]

    def transformers(self, precision, device="cpu"):
        model = self.model(dtype=common.DTYPES[precision]).to(device)

        @torch.inference_mode()
        def run(batch):
            return model(**_tensors(batch, device))[0].float().cpu().numpy()

        return run

    def openvino(self, calibration=None):
        """In the CPU's fastest float type, or given texts to calibrate on, in int8."""
        openvino, nncf = import_openvino(), import_nncf()
        graph = openvino.convert_model(self.model(return_dict=False), example_input=self._example())
        if calibration:
            inputs = [batch for _, batch in self.batches(calibration, 8)]
            options = {"model_type": nncf.ModelType.TRANSFORMER, "subset_size": len(inputs)}
            graph = nncf.quantize(graph, nncf.Dataset(inputs), **options)
        request = openvino.Core().compile_model(graph, "CPU").create_infer_request()
        return lambda batch: request.infer(batch)[0]

    def onnx_runtime_int8(self):
        """With its own fusions for transformers, and dynamic quantisation."""
        import onnx
        import onnxruntime
        from onnxruntime.quantization import quantize_dynamic
        from onnxruntime.transformers.optimizer import optimize_model

        example = self._example()
        with tempfile.TemporaryDirectory() as name, warnings.catch_warnings(action="ignore"):
            plain, fused, quantized = (str(Path(name, f"{step}.onnx")) for step in range(3))
            model = self.model(return_dict=False, attn_implementation="eager")
            config = model.config
            axes = {key: {0: "batch", 1: "length"} for key in example}
            torch.onnx.export(model, (), plain, kwargs=example, input_names=[*example], dynamic_axes=axes, dynamo=False)
            optimize_model(
                plain, "bert", config.num_attention_heads, config.hidden_size, opt_level=0
            ).save_model_to_file(fused)
            options = {"DefaultTensorType": onnx.TensorProto.FLOAT}
            quantize_dynamic(fused, quantized, per_channel=True, reduce_range=True, extra_options=options)
            session = onnxruntime.InferenceSession(quantized)
        return lambda batch: session.run(None, batch)[0]

    def _example(self):
        return _tensors(next(self.batches(["One.", "And a longer one."], 2))[1], "cpu")

    def _predict(self, run, size, texts):
        logits = {}
        for rows, batch in self.batches(texts, size):
            logits.update(zip(rows, run(batch), strict=True))
        return [logits[row] for row in range(len(texts))]


def _tensors(batch, device):
    return {name: torch.from_numpy(values).to(device) for name, values in batch.items()}
