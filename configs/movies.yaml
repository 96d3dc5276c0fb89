# Every parameter of `recs movies`. Copy the lines that you want to change to a file for
# --config, or give one with --set, as in --set rules.confidence=0.7.

data: sample              # sample, a named set such as ml-100k, or a file, folder, zip or pattern
model:                    # a file from `recs movies fit --save`, in place of data
catalogue:                # a file of titles and genres, if it is not beside the ratings
content: []               # more files of tags, people or descriptions, besides those beside it
text_model: Xenova/all-MiniLM-L6-v2  # reads --about; a name on the hub, or a folder
method:                   # when empty: hybrid for a film, blend for a person, bayes for a rating
k: 10                     # list length; 0 lists all
liked_from:               # the least rating that is a like; when empty, 4/5 of the top rating
include_seen: false       # recommend again what a person has had, as for groceries or songs
recent:                   # a file of users' events since the fit, added to their histories
exclusions:               # a file of users, and films that each must not get
fallback: false           # give an unknown user the trending list, and not an error
profile:                  # whose rows to read, in a history file that holds several people's
neighbours: 20            # films kept for each film when a film-to-film method serves a person
seed: 0                   # for splits and the models' random starts
workers:                  # local cores for batches (all when empty) and evaluation (one)
cluster:                  # the address of a Dask scheduler, for evaluation

events:                   # the weight of each type of event in a log; add your own types
  {impression: 0, search: 0, skip: 0, dislike: -5, thumbs_down: -5,
   view: 1, page_view: 1, pv: 1, view_item: 1, detail: 1, click: 1, open: 1, start: 1,
   play: 1, watch: 1, listen: 1, read: 1,
   cart: 3, add_to_cart: 3, remove_from_cart: -3, checkout: 3, wishlist: 3, watchlist: 3,
   bookmark: 3, save: 3, share: 3, comment: 3, download: 3, complete: 3, finish: 3,
   purchase: 5, buy: 5, order: 5, transaction: 5, refund: -5, return: -5,
   like: 5, thumbs_up: 5, favourite: 5, favorite: 5, fav: 5}

filters:                  # what may be listed, by every method
  genres: []              # has at least one of these
  without_genres: []      # has none of these
  min_year:               # from this year on
  max_year:               # up to this year
  min_ratings: 0          # has this many ratings
  exclude: []             # ids or titles
  only:                   # a file of the ids or titles that may be listed

steering:                 # reorders any method's list
  unlike: []              # ids or titles; these are left out, and films like them sink
  novelty:                # from 0, well known, to 1, obscure; 0.5 or empty changes nothing
  diverse: false          # one film a franchise

rules:                    # the paper's association rules
  support:                # users (50) or a share (0.05); when empty, the paper's 5.3%, at least 3
  confidence: 0.6         # the share of the left side's fans who like the right side
  max_length: 2           # films in a rule of `recs movies rules`; N2 always uses pairs
  sort: confidence        # confidence, support or lift

likeness:                 # hybrid: the weight of each way in which two films are alike
  tastes: 3.3             # they appeal to the same kind of viewer: a cosine in an SVD of the ratings
  fans: 3                 # the very same people like both
  niche: 3.5              # both are little known, of like genres, and the same few people rated them
  genres: 3.2             # rare genres count more, as do rare terms in the next four
  title: 4.2              # a franchise, or words of the title
  people: 1.5             # director and leading actors
  themes: 1.5             # tags, keywords and words of the description
  origin: 3               # language and country
  era: 1.8                # about as old
  acclaim: 0.7            # about as well rated
  known: 1.6              # not a likeness: a bonus for having more than a few ratings
  few_ratings: 2          # with this many, a film's tastes are half its own and half its content's

fans:                     # the film-to-film model that best predicts what people go on to like
  user_discount: 0.7      # a user counts as (their number of ratings) ^ -this
  odds: 0.9               # from 0, plain shares, towards 1, odds
  sequence: 0.8           # weight of films rated at about the same time (needs times)
  quality: 0.5            # exponent on the share of a film's raters who like it
  popularity_discount: 0.1  # a film's score is divided by (its number of ratings) ^ this
  genres: 0.05            # bonus for having just the query's genres

ease:
  regularisation: 200     # the ridge penalty
  films: 4000             # exact among this many most-rated films; memory grows with its square
  rank: 64                # of the model that stands in for the other films

blend:
  films: 2000             # as for ease
  rank: 64                # of the SVD
  regularisation: 100     # EASE's penalty on a film is this ...
  dropout: 1.5            # ... plus this many times its weight of ratings
  user_discount: 0.5      # as for fans
  validation:             # how the mix is tested: future, time, leave-one-out or random; when empty,
                          # as the evaluation's test is, or else future if there are times
  validation_users: 2500  # the mix is fitted on at most this many

trending:
  half_life:              # days in which a like loses half its weight; when empty, it is fitted

sequence:
  decay: 0.6              # a rating's weight, for each later one of the same person

als:                      # matrix factorisation for implicit feedback
  factors: 32             # per user and film
  rounds: 10              # of updating all users, then all films
  regularisation: 20      # on the factors
  confidence: 2           # a top rating counts this much more than an unrated film

similar_users:            # the paper's equation 5
  neighbours: 10          # how many users are averaged
  shrinkage: 10           # shared films at which a similarity counts half

mf:                       # biased matrix factorisation by SGD
  factors: 32             # per user and film
  epochs: 30              # passes over the ratings
  max_steps: 150000000    # fewer epochs are run when epochs x ratings is more than this
  learning_rate: 0.02     # on standardised ratings
  regularisation: 0.1     # on biases and factors

bayes:                    # Bayesian matrix factorisation
  factors: 12             # per user and film
  rounds: 20              # of updating all users, then all films
  noise: 0.55             # the share of the ratings' variance that no model can explain
  traits: 32              # SVD directions of who rated what, which inform the priors
  regularisation: 150     # of the priors' regression on those traits

evaluate:
  task: users             # users, items, likeness or ratings
  methods: []             # when empty, the task's main methods and its baseline
  split:                  # official, future, kfold, time or leave-one-out; when empty, the first
                          # of the first three that the data allows
  cut: []                 # of future: dates, or shares to train on; when empty, 0.9
  folds:                  # of kfold (5 when empty), or rolling cuts of future (1)
  cutoffs: []             # more list lengths to score, as ndcg@20
  test_share: 0.2         # of each user's ratings, the latest, for the time split
  train:                  # your own split: a ratings file ...
  test:                   # ... and another
  recommendations:        # a file of another tool's lists, scored beside the methods
  pairs:                  # for likeness: a file of judged pairs (query, item, alike)
  hide:                   # for likeness: query or item, whose ratings are hidden as if it were new
  max_ratings: 2000000    # no further fold is scored once this many ratings have been test data
  max_users: 10000        # a fold with more test users is scored on a seeded sample of them
  sweep: {}               # a grid, such as {ease.regularisation: [100, 200]}

columns:                  # headers, when they are not found by their usual names
  user:
  item:
  rating:
  time:
  event:                  # its type, such as view or purchase
  amount:                 # seconds, quantities or plays, which add up
  title:
  year:
  genres:
  description:
  director:
  cast:
  franchise:
  tags:
  language:
  country:
  imdb:
  tmdb:                   # this and the next four are for a history
  kind:                   # film, series, game
  status:                 # seen, or still to see
  duration:               # the time watched
  profile:
  rank:                   # this and the next two are for a file of recommendations
  score:
  fold:
  query:                  # this and the next are for a file of judged pairs
  alike:
encoding:                 # these five are found from each file when empty
separator:
decimal:                  # . or ,
date_order:               # dmy, mdy or ymd
sheet:
