# Best on validation data: f1 0.6409
ranker:
  beam: 20
evaluate:
  folds: 2
method: ranker
