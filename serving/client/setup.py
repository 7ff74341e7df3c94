from setuptools import setup

setup(
    name="tpsynth-client",
    version="0.1.0",
    description="A gRPC client for tpsynth's models that needs no TensorFlow.",
    license="MIT",
    python_requires=">=3.10",
    packages=["tpsynth_client"],
    package_data={"tpsynth_client": ["py.typed"]},
    install_requires=["grpcio>=1.62,<2", "numpy>=1.26", "pillow>=10.1", "protobuf>=4.25"],
)
