"""The example in docs/models.md of commit 8bee6f9, word for word."""

from pssa_core.learning.model import load_model

model = load_model("model.npz")
for prediction in model.predict(["ベンチを増やしてほしい", "駅に着いた"]):
    print(prediction.score, prediction.positive, prediction.labels)
print(model.record)  # kind, labels, seed, the data's size and SHA-256, and library versions
