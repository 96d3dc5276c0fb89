# Parameters of `recs destinations`. Override them with --config FILE or --set KEY=VALUE.

data: sample # the bundled catalogue, or a table of your own
method: cosine # cosine or paper
k: 5 # places in a list
seed: 0 # for the chance baseline and for sampling queries in `evaluate`
workers: null # local processes for `evaluate`
cluster: null # the address of a Dask scheduler, for `evaluate`

passport: null # a country's code or name. Until one is named, IN is shown and does not count
near: null # a place, or "latitude,longitude": closer places rank higher
diverse: false # spread the list over countries and regions
include_advisories: false # also list places that governments advise against

# Where a filter has several values, a place needs every category, and any one of the others.
filters:
  month: [] # good in these months: dec, nov-feb, or a season where the place lies
  min_budget: null # a day, in the catalogue's currency
  max_budget: null
  category: []
  continent: []
  country: []
  language: []
  max_distance: null # km from `near`, or else from the first place named
  visa_free: false # visa-free or the passport's own country
  visa: [] # kinds of entry: visa-free, on-arrival, eta, e-visa, required, no-admission, unknown

cosine:
  # Each feature's share of the similarity. Features that a table lacks are left out.
  weights:
    categories: 1.5
    budget: 0.3
    climate: 1.0
    season: 0.1
    description: 0.6
    meaning: 1.9 # of the descriptions: the bundled catalogue's, or with catalogue.encode
  category_power: 2.0 # the cosine of categories is raised to this, so a partial match counts less
  budget_ratio: 1.9 # budgets this many times apart are 61% alike (one standard deviation)
  climate_degrees: 2.0 # climates this many degrees Celsius apart are 37% alike
  renown: # the share of its score that the least known place loses
    names: 0.15 # in a list like a named place
    categories: 0.45 # in any other
  visa_weight: 0.1 # the share of ease of entry in the score, once a passport is named
  visa_ease: # from 0 to 1
    visa_free: 1.0
    on_arrival: 0.8
    eta: 0.8
    e_visa: 0.5
    required: 0.2
    unknown: 0.2
    no_admission: 0.0

text_model: Xenova/all-MiniLM-L6-v2 # for --about: a name on the hub, or a folder with its files
wishes:
  # What each kind of evidence adds to a place's fit to --about.
  meaning: 0.8 # for a standard deviation in the cosine of its best passages with the wish
  words: 0.6 # for a standard deviation in BM25
  categories: 1.3 # for having, at the top grade, every category and activity that is named
  qualities: 2.5 # from worst to best in each that is named, such as quiet, cheap or warm
  renown: 0.45 # for a standard deviation
  share: 0.5 # the share of the wish in the score, beside --name
  passages: 8 # how many paragraphs of a long text the encoder reads; all its words count
  most_places: 2000 # of a larger table, the encoder reads this many: the best by all the rest

unlike_weight: 0.35 # the share of distance from --unlike places in the score
nearness:
  weight: 0.4 # the share of nearness in the score, with `near`
  km: 300 # a place this far away is half as near as can be
diversity:
  weight: 0.25 # what a place loses for lying in the country of one already listed, or next to it
  km: 600 # a place this far from one already listed loses 37% of that

catalogue:
  listed: 0.6 # the share of the top grade from which a place counts as having a category
  comfort: [17, 28] # mean temperatures of a good month, where a table has no best months
  levels: # the dollars a day that budget words stand for
    free: 10
    very_low: 20
    low: 35
    medium: 75
    high: 160
    very_high: 320
  ignore: [] # headers of columns to leave unread
  encode: false # compare your own descriptions by meaning for --name too; needs text_model

evaluate:
  methods: [] # empty: chance, paper and cosine
  sweep: {} # KEY: [values], as --sweep sets it
  pairs: null # a table of query,relevant
  recommendations: null # a table of query,id made by another tool
  part: all # all, validation or test: every query, or one of two alternating halves
  queries: 1000 # without pairs, the most places that are tried as queries

# The header of the column for a role, where it is not found by itself.
columns:
  id: null
  name: null
  other_names: null
  categories: null
  budget: null
  months: null
  temperatures: null
  city: null
  state: null
  country: null
  country_code: null
  continent: null
  language: null
  visa: null
  latitude: null
  longitude: null
  description: null
  seasons: null
  renown: null
  crowds: null
  advisory: null
  query: null # in pairs and recommendations
  relevant: null # in pairs
  recommended: null # in recommendations, like rank and score
  rank: null
  score: null

# How tables are read. Each is found from the file when it is null.
encoding: null
separator: null
decimal: null # "." or ","
date_order: null # no table of this system has dates
sheet: null # of an Excel workbook
