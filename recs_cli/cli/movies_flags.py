"""The options of `recs movies` that set a parameter."""

from recs_cli.cli.flags import Flag, methods_flag

LISTS = (
    "hybrid",
    "blend",
    "fans",
    "ease",
    "als",
    "sequence",
    "cosine",
    "paper",
    "knn",
    "rules",
    "popular",
    "trending",
)
RATINGS = ("bayes", "mf", "paper", "weighted", "mean")

K = Flag("--k", "k", "How many results; 0 lists all.", int, "N")
CATALOGUE = Flag("--catalogue", "catalogue", "Titles, years and genres for --data.", str, "FILE")
CONTENT = Flag(
    "--content", "content", "Tags, people or descriptions. Repeatable.", list[str], "FILE"
)
LIKED = Flag("--liked-from", "liked_from", "The least rating that is a like.", float, "RATING")
FILTERS = (
    Flag(
        "--genre", "filters.genres", "Only this genre. Repeatable: any of them.", list[str], "NAME"
    ),
    Flag(
        "--without-genre",
        "filters.without_genres",
        "Not this genre. Repeatable.",
        list[str],
        "NAME",
    ),
    Flag("--min-year", "filters.min_year", "Only films from this year on.", int, "YEAR"),
    Flag("--max-year", "filters.max_year", "Only films up to this year.", int, "YEAR"),
    Flag("--min-ratings", "filters.min_ratings", "Only films with this many ratings.", int, "N"),
    Flag("--exclude", "filters.exclude", "Never this film. Repeatable.", list[str], "ID|TITLE"),
    Flag(
        "--only", "filters.only", "Only the films in this file, such as a watchlist.", str, "FILE"
    ),
)
MODEL = Flag("--model", "model", "Answer from a saved model, in place of --data.", str, "FILE")
SEEN = Flag("--include-seen", "include_seen", "Also recommend what a person has had.", bool)
USERS = (
    Flag("--recent", "recent", "Users' events since the fit; nothing is refitted.", str, "FILE"),
    Flag("--exclusions", "exclusions", "Users, and films that each must not get.", str, "FILE"),
    Flag("--fallback", "fallback", "Give an unknown user the trending list.", bool),
)
PROFILE = Flag("--profile", "profile", "Whose viewings, in a shared --history.", str, "NAME")
STEERING = (
    Flag("--unlike", "steering.unlike", "Not like this film. Repeatable.", list[str], "ID|TITLE"),
    Flag("--novelty", "steering.novelty", "From 0, well known, to 1, obscure.", float, "0..1"),
    Flag("--diverse", "steering.diverse", "One film a franchise.", bool),
)
THRESHOLDS = (
    Flag(
        "--support", "rules.support", "A rule's least users (50) or share (0.05).", str, "N|SHARE"
    ),
    Flag("--confidence", "rules.confidence", "A rule's least confidence.", float, "SHARE"),
    LIKED,
)
EVALUATION = (
    Flag(
        "--task",
        "evaluate.task",
        "users, items, likeness or ratings.",
        str,
        "TASK",
        ("users", "items", "likeness", "ratings"),
    ),
    methods_flag(*dict.fromkeys(LISTS + RATINGS)),
    Flag("--k", "k", "The length of the lists.", int, "N"),
    Flag(
        "--split",
        "evaluate.split",
        "official, future, kfold, time or leave-one-out.",
        str,
        "SPLIT",
        ("official", "future", "kfold", "time", "leave-one-out"),
    ),
    Flag("--cut", "evaluate.cut", "Where the future begins. Repeatable.", list[str], "DATE|SHARE"),
    Flag("--folds", "evaluate.folds", "Folds of kfold, or rolling cuts of future.", int, "N"),
    Flag("--cutoffs", "evaluate.cutoffs", "More list lengths to score.", str, "N,N"),
    SEEN,
    Flag("--train", "evaluate.train", "Your own training ratings, with --test.", str, "FILE"),
    Flag("--test", "evaluate.test", "Your own test ratings.", str, "FILE"),
    Flag(
        "--recommendations",
        "evaluate.recommendations",
        "Also score another tool's lists.",
        str,
        "FILE",
    ),
    Flag("--pairs", "evaluate.pairs", "Judged pairs of films, for likeness.", str, "FILE"),
    Flag(
        "--hide",
        "evaluate.hide",
        "For likeness: treat the query or the item as new.",
        str,
        "query|item",
        ("query", "item"),
    ),
)
RULES = (
    Flag("--max-length", "rules.max_length", "The most films in a rule.", int, "N"),
    Flag(
        "--sort",
        "rules.sort",
        "confidence, support or lift.",
        str,
        "MEASURE",
        ("confidence", "support", "lift"),
    ),
)
PREDICTOR = Flag(
    "--method", "method", f"One of: {', '.join(RATINGS)}. Default: all.", str, "NAME", RATINGS
)
