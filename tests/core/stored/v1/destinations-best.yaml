# Best on validation data: category_agreement 0.6403
cosine:
  weights:
    budget: 0.5
evaluate:
  part: test
method: cosine
