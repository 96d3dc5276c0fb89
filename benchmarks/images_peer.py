"""The same jobs in plain Pillow, transformers and torch. The other images benchmarks run this.

It needs torch, transformers, sentencepiece, protobuf, pillow and scikit-learn, and not recs.
"""

import re
import sys
from pathlib import Path

import numpy as np
import torch
from PIL import Image, ImageOps
from safetensors.torch import load_file
from transformers import (
    AutoImageProcessor,
    AutoModel,
    AutoTokenizer,
    ResNetConfig,
    ResNetForImageClassification,
    SiglipVisionModel,
)

DINOV2 = "facebook/dinov2-small"
SIGLIP = "google/siglip-base-patch16-224"
BATCH = 8


def decoded(path: Path) -> Image.Image:
    image = Image.open(path)
    image.draft("RGB", (224, 224))
    return ImageOps.exif_transpose(image).convert("RGB")


def outputs(name: str, model: torch.nn.Module, paths: list[Path]) -> list:
    processor = AutoImageProcessor.from_pretrained(name)
    batches = (list(map(decoded, paths[at : at + BATCH])) for at in range(0, len(paths), BATCH))
    return [model(**processor(photos, return_tensors="pt")) for photos in batches]


def siglip(album: str, texts: str) -> None:
    """Like recs, it loads only the image half, and compares with saved vectors of texts."""
    vectors = torch.from_numpy(np.load(texts)["vectors"]).float()
    model = SiglipVisionModel.from_pretrained(SIGLIP)
    for batch in outputs(SIGLIP, model, sorted(Path(album).glob("*.jpg"))):
        print(*(batch.pooler_output @ vectors.T).argmax(1).tolist(), sep="\n")


def embedding(album: str, gallery: str) -> None:
    from sklearn.svm import SVC

    examples = sorted(Path(gallery).glob("*/*.jpg"))
    paths = examples + sorted(Path(album).glob("*.jpg"))
    batches = outputs(DINOV2, AutoModel.from_pretrained(DINOV2), paths)
    tokens = [batch.last_hidden_state for batch in batches]
    vectors = torch.cat([torch.cat([t[:, 0], t[:, 1:].mean(1)], 1) for t in tokens]).numpy()
    svm = SVC(C=3).fit(vectors[: len(examples)], [path.parent.name for path in examples])
    print(*svm.predict(vectors[len(examples) :]), sep="\n")


def timm_resnet(file: str, config: ResNetConfig) -> torch.nn.Module:
    """timm's weights in transformers' implementation."""
    renames = (
        (r"^conv1", "resnet.embedder.embedder.convolution"),
        (r"^bn1", "resnet.embedder.embedder.normalization"),
        (r"^layer(\d)", lambda m: f"resnet.encoder.stages.{int(m[1]) - 1}.layers"),
        (r"conv(\d)", lambda m: f"layer.{int(m[1]) - 1}.convolution"),
        (r"bn(\d)", lambda m: f"layer.{int(m[1]) - 1}.normalization"),
        (r"downsample\.0", "shortcut.convolution"),
        (r"downsample\.1", "shortcut.normalization"),
        (r"^fc", "classifier.1"),
    )
    weights = load_file(file)
    for pattern, replacement in renames:
        weights = {re.sub(pattern, replacement, key): value for key, value in weights.items()}
    model = ResNetForImageClassification(config)
    model.load_state_dict(weights)
    return model.eval()


def references(folder: str, revision: str, resnet18: str, *texts: str) -> None:
    """Each network's output for the pixels in `folder` and for the texts, saved there."""
    photos = torch.from_numpy(np.load(Path(folder, "photos.npy"))).permute(0, 3, 1, 2) / 255
    mean, spread = torch.tensor([[0.485, 0.456, 0.406], [0.229, 0.224, 0.225]])[:, :, None, None]
    pixels, joint = (photos - mean) / spread, AutoModel.from_pretrained(SIGLIP)
    tokenizer = AutoTokenizer.from_pretrained(SIGLIP)
    tokens = tokenizer(list(texts), padding="max_length", truncation=True, return_tensors="pt")
    small = ResNetConfig(
        layer_type="basic", depths=[2] * 4, hidden_sizes=[64, 128, 256, 512], num_labels=1000
    )
    np.savez(
        Path(folder, "references.npz"),
        embedding=AutoModel.from_pretrained(DINOV2, revision=revision)(pixels).last_hidden_state,
        conv=timm_resnet(resnet18, small)(pixels, output_hidden_states=True).hidden_states[3],
        siglip=joint.vision_model(2 * photos - 1).pooler_output,
        text=joint.text_model(tokens.input_ids).pooler_output,
    )


if __name__ == "__main__":
    jobs = {job.__name__: job for job in (siglip, embedding, references)}
    with torch.inference_mode():
        jobs[sys.argv[1]](*sys.argv[2:])
