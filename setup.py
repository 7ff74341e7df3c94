from pathlib import Path

from setuptools import find_packages, setup

setup(
    name="tpsynth",
    version="0.4.0",
    description="Draws faces and whole people from words, with TensorFlow.",
    long_description=Path(__file__).with_name("README.md").read_text("utf-8"),
    long_description_content_type="text/markdown",
    license="MIT for the code; the shipped weights are for non-commercial research",
    python_requires=">=3.14,<3.15",  # TensorFlow has no build for 3.15.
    # `tpsynth.load` has the client's methods. No index has the client, so it comes along.
    packages=[*find_packages(include=["tpsynth", "tpsynth.*"]), "tpsynth_client"],
    package_dir={"tpsynth": "tpsynth", "tpsynth_client": "serving/client/tpsynth_client"},
    package_data={
        "tpsynth_client": ["py.typed"],
        "tpsynth": [
            "py.typed",
            "pretrained/*/*",
            "evaluation/prompts/*",
            "server/page/*",
            "text/phrasebooks/*/*.ini",
        ],
    },
    # Each floor is the release that is tested. Each ceiling says what forces it.
    install_requires=[
        "absl-py>=2.5",
        "ai-edge-litert>=2.5",
        "aiohttp>=3.14",
        "etils[epath]>=1.15",
        "filelock>=4.7",
        "grpcio>=1.86",
        "grpcio-health-checking>=1.86",
        "huggingface-hub>=2.9",
        "keras>=3.16",
        "numpy>=2.5,<2.6",  # With 2.6, tensorflow 2.22 crashes on import.
        "pillow>=13.1",
        "pillow-heif>=1.10",
        "platformdirs>=4.16",
        "pooch>=1.9",
        "prometheus-client>=0.27",
        "protobuf>=7.37",
        "pyspellchecker>=0.9",
        "safetensors>=0.8",
        "scipy>=1.18",  # Reads Market-1501's attribute file.
        "setuptools>=80,<81",  # tensorflow-hub imports pkg_resources.
        "tensorboard>=2.22",  # tf.summary needs it.
        "tensorflow>=2.22",
        "tensorflow-hub>=0.16.1",
        "tensorflow-serving-api>=2.21",
        "tensorflow-text>=2.22",
        "tqdm>=4.70",
    ],
    extras_require={
        "cuda": ["tensorflow[and-cuda]"],
        "onnx": ["tf2onnx>=1.17"],
        "test": [
            "build",
            "import-linter",
            "mypy",
            "onnxruntime",
            "playwright",
            "pycocotools",
            "pytest",
            "pytest-xdist",
            "pyyaml",
            "ruff",
            "scikit-image",
            "trustme",
        ],
    },
    entry_points={"console_scripts": ["tpsynth=tpsynth.__main__:main"]},
)
