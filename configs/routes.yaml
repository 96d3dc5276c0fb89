# Every parameter of `recs routes`. Copy the lines that you want to change to a file for
# --config, or give one with --set, as in --set travel.walk.kmh=4.

data: sample            # sample, flickr, or a folder or zip of cities
city: []                # one city; `evaluate` takes several, or `all`
default_city: toronto   # used when none is named and the data has more than one
pois:                   # your own places file, instead of `data`
visits:                 # with it, visits that name their places ...
checkins:               # ... or check-ins with positions, to be matched to the places
users:                  # demographics: a user column and any attributes
osm:                    # an OpenStreetMap extract: the streets, and the sights if there is no `pois`

method: ranker          # ranker, paper, fuzzy, ease or popular
k:                      # list length; when empty, the command's default_k
default_k:              # the list length of each command
  routes: 1             # alternative routes
  places: 10            # of `places`, and of terms and users in `profile`
  evaluate: 5           # the cut-off of recall, precision and nDCG
seed: 0                 # for splits, sampling and the route search
workers:                # local cores for matching and evaluation; when empty, as many as pay off
cluster:                # the address of a Dask scheduler, to use instead

extracts:               # OpenStreetMap data
  radius_km: 10         # a city is what lies this far from its centre, on each side
  ask_above_mb: 100     # a larger download needs a yes
  agreed: false         # download without asking (--yes)
  bbbike: https://download.bbbike.org/osm/bbbike # publishes some 200 cities
  geofabrik: https://download.geofabrik.de       # publishes all regions

match:
  radius_m: 200         # a check-in further than this from every place is noise
  gap_hours: 8          # a longer pause ends a trip

stay:                   # for places whose file lists no stay
  default_min: 45       # assumed where few visits say otherwise
  floor_min: 30         # the least stay that is learned
  quantile: 0.75        # of the times from first to last check-in, which understate a stay

travel:
  mode: auto            # auto, walk, cycle, drive or transit; a leg is walked if that is quicker
  longest_walk_min: 30  # auto walks up to this long, and takes transit for the rest
  detour: 1.3           # the way by street, over the straight line
  walk: {kmh: 4.8, overhead_min: 0} # speed along streets
  cycle: {kmh: 15, overhead_min: 3}     # the overhead is for each leg: locking up,
  drive: {kmh: 30, overhead_min: 10}    # parking,
  transit: {kmh: 25, overhead_min: 15}  # or reaching a stop and waiting

plan:
  hours:                # the length of each day, or a list with one for each
  stops:                # the number of places each day, with the start and the end
  days: 1               # planned together; no place repeats
  start_time: "09:00"   # when each day begins; "14:00,09:00" for a late first one
  day:                  # the first day's weekday or date; when empty, places keep their usual hours
  pace: normal          # relaxed, normal or packed
  indoor: false         # choose only places under a roof
  repeat_share: 0.65    # what a sight counts, for each better one of its kind on the same day
  travel_cost: 2        # the weight of travel, waits and uneven days; with 0, only scores count
  default_hours: 8      # when neither hours nor stops is given
  longest_hours: 14     # the limit of a day when only stops is given
  max_overlap: 0.5      # the share of an alternative's stops that another route may have too
  candidates: 300       # the most promising places that the search looks at
  rounds: 400           # the effort of the search, for each day

paces:                  # stays are multiplied by `stay`; `spare` is the share of a day left free
  relaxed: {stay: 1.25, spare: 0.12, stops_an_hour: 0.75} # lingers
  normal: {stay: 1, spare: 0.06, stops_an_hour: 1.1} # keeps half an hour of eight in hand
  packed: {stay: 1, spare: 0, stops_an_hour: 60} # fills every minute

meals:                  # in days that span their times
  skip: false           # plan none (--no-meals)
  lunch: {earliest: "12:00", latest: "14:00", minutes: 60}  # when it may begin, and its length
  dinner: {earliest: "18:30", latest: "20:30", minutes: 75} # likewise
  detour_min: 8         # kept for the way to a table

appeal:                 # from a method's scores to those that routes add up, which run to 1
  floor: 0.05           # what the least attractive place counts, beside 1 for the most
  interest_boost: 6     # a place that fits an --interest counts 1 + this many times
  contrast: 2.5         # then an exponent; higher prefers one great sight to several small ones

ranker:
  place_regularisation: 30 # pulls the weights towards a rule of thumb
  trip_regularisation: 60 # likewise, for the stops of a trip
  beam: 40              # partial trips kept at each step

paper:
  weights:              # of the standardised signals
    fuzzy: 1.0          # votes of users with similar fuzzy weights
    demographic: 0.2    # votes of users with the same attributes
    content: 0.1        # match of TF-IDF terms
    geography: 0.4      # nearness to the activity centres
    factorisation: 0.3  # the predicted score
  centres: 10           # a user's top-K places are their activity centres
  nearness_km: 0.5      # a place this far from a centre is half as near
  terms: 60             # kept by the chi-square test
  factors: 8            # of the factorisation
  negatives: 3          # unvisited places drawn, with score 0, for each visited one
  epochs: 20            # passes of SGD
  learning_rate: 0.05   # its step size
  regularisation: 0.3   # its L2 penalty

fuzzy:
  neighbours: 400       # similar users who vote, also in the paper's method

ease:
  regularisation: 300   # the ridge penalty

evaluate:
  task: trips           # trips or places
  methods: []           # when empty, the main ones
  split: folds          # for trips: folds or leave-one-out
  folds: 10             # for trips
  repeats: 5            # for places: how many seeds
  hidden_share: 0.2     # for places: of each user's places
  max_cases: 1000       # trips or users tested in one fold or repeat; more are sampled
  recommendations:      # a file of another tool's lists, scored on the same splits
  sweep: {}             # parameter: [values]

# How your files are read. Each is detected when empty.
columns:                # role: header, where a header has none of the usual spellings
  id:                   # places
  name:
  category:
  description:
  stay:
  hours:
  opens:
  closes:
  open_days:
  closed_days:
  priority:             # how much you want to see a place
  rating:               # its stars
  reviews:              # and how many people gave them
  link:                 # a map link that holds its position
  lat:                  # places and check-ins
  lon:
  position:             # one column of "lat, lon"
  user:                 # visits, check-ins and users
  time:
  date:
  time_zone:            # a name such as Europe/Vienna, or an offset from UTC
  place:                # visits
  departure:
  trip:
  check_ins:
  query:                # another tool's lists
  city:
  fold:
  rank:
encoding:
separator:
decimal:                # . or ,
date_order:             # dmy, mdy or ymd
sheet:                  # of a workbook
