# Parameters of `recs images`. Override them with --config FILE or --set KEY=VALUE.

data: sample        # `sample`, or a folder that holds gallery/, albums/, labelled/ or test/
method: styles      # styles (the best that we measured) or paper
k: null             # list length: of places, or of hidden styles in `evaluate --task recommend`
default_k: 5        # places, when k is null. `evaluate` then takes a third of the hidden styles
seed: 0             # for vocabularies and splits
workers: null       # photos read at once; null uses every core
cluster: null       # a Dask scheduler's address, to compute photo features there

gallery: null       # a folder for each of your own styles; null uses the built-in styles
labelled: null      # a few of your own photos, in a folder for each style
peers: null         # other travellers, a folder for each

# sift, conv, embedding or siglip. null is siglip without a gallery, which nothing else can do
# without; with one, sift on the sample, conv for the paper's method and embedding otherwise.
features: null
# none, mmd, cdsvm or mmd+cdsvm. auto is mmd+cdsvm for the paper's method. Otherwise it uses
# labelled photos when there are some, and aligns each style when `align` finds that safe.
adapt: auto

max_megapixels: 120 # larger photos are refused unread; a JPEG may be twice this

# Each `model` is a name on the Hugging Face hub, or a folder that holds model.safetensors.
siglip:
  model: google/siglip-base-patch16-224  # matches photos with the styles' and the places' texts
  quantise: true    # 8-bit weights for photos: nearly twice as fast
embedding:
  model: facebook/dinov2-small  # in transformers' layout
  quantise: true    # 8-bit weights: about twice as fast
  patch_weight: 2   # of the patches' mean, against 1 for the class token
conv:
  model: timm/resnet18.a1_in1k  # or your own ONNX file
  layer: layer3     # layer1 to layer4, or the name of a tensor in your ONNX file
  words: 512        # size of the vocabulary
  votes: 3          # nearest words that each descriptor counts for
  bands: 1          # horizontal strips that get a histogram of their own
sift:
  dense: true       # describe a grid of points; false describes the detected keypoints
  words: 512        # these three are as for conv
  votes: 1
  bands: 3

svm:
  kernel: sum       # gaussian, linear, polynomial, laplacian, sum or weighted
  weights:          # for `weighted`
    gaussian: 0.4
    linear: 0.1
    polynomial: 0.2
    laplacian: 0.3
  c: 3              # the penalty on errors
  gamma: 1          # of the Gaussian and Laplacian kernels, relative to the gallery's spread
  degree: 3         # of the polynomial kernel
  sharpness: 3      # confidence is the softmax of the margins times this

mmd:
  dimensions: 100   # kept by the projection
  regularisation: 0.01  # more of it leaves more of the gap between the domains
cdsvm:
  beta: 1           # how fast a support vector's weight falls with distance from your photos

# `adapt: auto` aligns photos with the gallery only when all three hold.
align:
  min_photos: 60    # of yours and the peers' together
  min_variety: 0.7  # the effective number of styles found, as a share of the gallery's
  min_mmd: 0.005    # below this the photos already look like the gallery

# With a gallery, a photo is `other` when its mean cosine to the nearest gallery photos is under
# the cut. null leaves a cut off. A small or loose gallery lowers the cut by itself.
other:
  neighbours: 5     # nearest gallery photos
  siglip: 0.6
  embedding: 0.38
  conv: null
  sift: null

# Photos of an album count once if their layouts and their features are both this alike.
bursts:
  layout: 0.9       # the correlation of their colours on a grid of 4 by 4
  siglip: 0.93      # the cosine of their features; with null, only exact copies and edits
  embedding: 0.93
  conv: null
  sift: null

# Without a gallery, a large album is sampled. The sample doubles until the list stays the same.
sampling:
  all_photos: false # read every photo instead
  first: 150        # photos in the first sample; an album of up to twice this is read whole
  most: 1200        # photos in the last

# How places are matched with photos, without a gallery. All are on the scale of the cosine.
looks:
  tolerance: 0.02   # a photo's vote for a place falls to 37% this far behind its best place
  theme_bonus: 0.02 # for a place whose main categories hold the photo's style and theme
  country_penalty: 0.005  # times the square of the places that a country has on the list already

# When a photo without a position was plainly taken in the place that it is most like.
been:
  similarity: 0.085 # the least cosine between them; 1 recognises no place
  lead: 0.01        # the least lead over the second place
  crowd_lead: 0.04  # and over the tenth
  scenery_lead: 0.025  # and over a general phrase such as "a glacier", unless the photo is historic
  evidence: 0.035   # what the leads of a place's photos must add up to
  share: 0.2        # and their least share of the photos that are most like that place

travellers:
  neighbours: 3     # the most similar travellers who have a say
  weight: 0.3       # their share of your interests

# The places that are recommended. What is left empty follows the settings of `recs destinations`.
places:
  data: null        # your own table of places
  passport: null    # whose visas to show, as a country code
  near: null        # rank places closer to this one, or to LAT,LON, higher
  diverse: false    # spread the list over countries and regions
  include_advisories: false  # also list places that governments advise against
  month: []         # only places that are good in one of these months
  min_budget: null  # dollars a day, at least
  max_budget: null  # dollars a day, at most
  continent: []     # only these continents
  country: []       # only these countries
  language: []      # only places that speak one of these
  max_distance: null  # kilometres from `near`
  visa_free: false  # only places that the passport enters without a visa
  visa: []          # only these kinds of entry
  visited_km: 50    # skip places this close to where a photo was taken; 0 keeps them

# Themes of your own beside the built-in ones, each with a phrase, as in
# `lighthouses: a lighthouse on a cliff`.
phrases: {}

# The destination categories that a folder's name stands for, where it is not one itself.
categories:
  sea: [beach]
  coast: [beach]
  seaside: [beach]
  island: [beach]
  glacier: [mountain]
  snow: [mountain]
  hiking: [mountain, nature]
  forest: [nature]
  lake: [nature]
  countryside: [nature]
  open country: [nature]
  animal: [wildlife]
  safari: [wildlife]
  street: [city]
  building: [city]
  inside city: [city]
  urban: [city]
  castle: [historic]
  temple: [historic]
  ruin: [historic]
  monument: [historic]
  museum: [art]
  concert: [entertainment]
  restaurant: [food]

evaluate:
  task: classify    # classify or recommend
  methods: []       # empty compares the main methods with a baseline
  features: []      # a row for each of these, with each of `adapt`
  adapt: []         # a row for each of these
  test: null        # a folder for each class; null splits the gallery
  test_share: 0.2   # of the gallery, when there is no test folder
  folds: 1          # 2 or more cross-validates the gallery instead
  neighbours: [1, 3, 5, 10, 20, 50]  # for the recommend task, as far as there are travellers
  sweep: {}         # values to try, by key

# How the table in places.data is read. null works each one out from the file.
columns: {}         # the header of each column, by its role
encoding: null      # such as cp1252
separator: null     # such as ";"
decimal: null       # "." or ","
date_order: null    # dmy, mdy or ymd
sheet: null         # of an Excel workbook
