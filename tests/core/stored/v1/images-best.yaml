# Best on validation data: accuracy 1.0000
features: sift
svm:
  c: 1.0
evaluate: {}
method: styles
adapt: auto
