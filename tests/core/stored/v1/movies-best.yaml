# Best on validation data: ndcg 0.1997
method: blend
blend:
  rank: 16
  quality: 0.1
evaluate:
  folds: 2
