"""The scripts that a user of other libraries would write, each run as a process of its own.

python benchmarks/movies_peers.py JOB RATINGS [OUTPUT]
"""

import json
import sys
from pathlib import Path


def matrix(ratings: str):
    """A MovieLens CSV file as (users by films, user ids, film ids)."""
    import numpy as np
    import pandas as pd
    from scipy.sparse import csr_matrix

    table = pd.read_csv(ratings, usecols=["userId", "movieId", "rating"], engine="pyarrow")
    (rows, users), (columns, films) = (pd.factorize(table.iloc[:, i]) for i in (0, 1))
    return csr_matrix((table.iloc[:, 2].to_numpy(np.float32), (rows, columns))), users, films


def write(output: str, queries, ids, scores) -> None:
    import pandas as pd

    pd.DataFrame({"query": queries, "id": ids, "score": scores}).to_csv(output, index=False)


def implicit_query(folder: str, saved: str = "") -> None:
    """Fifteen films like film 50 of MovieLens 100K. The model is kept in `saved`, if given."""
    import numpy as np
    from implicit.nearest_neighbours import CosineRecommender
    from scipy.sparse import csr_matrix

    if Path(saved).is_file():
        model = CosineRecommender.load(saved)
    else:
        users, films, ratings, _ = np.loadtxt(Path(folder, "u.data"), np.int32).T
        model = CosineRecommender(K=16)
        model.fit(csr_matrix((ratings.astype(float), (users, films))), show_progress=False)
        if saved:
            model.save(saved)
    lines = Path(folder, "u.item").read_text("latin-1").splitlines()
    similar = model.similar_items(50, N=16)[0][1:]
    print(json.dumps([lines[film - 1].split("|")[1] for film in similar]))


def paper_query(folder: str) -> None:
    """The paper's list for film 50, on pandas, scikit-learn and efficient-apriori."""
    import pandas as pd
    from efficient_apriori import apriori
    from sklearn.metrics import euclidean_distances
    from sklearn.preprocessing import minmax_scale

    ratings = pd.read_csv(Path(folder, "u.data"), sep="\t", names=["user", "film", "stars", "time"])
    films = pd.read_csv(
        Path(folder, "u.item"), sep="|", header=None, index_col=0, encoding="cp1252"
    )
    genres, counts = films.iloc[:, 4:], minmax_scale(ratings.groupby("film").size())
    distance = euclidean_distances(genres, genres.loc[[50]])[:, 0] + abs(counts - counts[49])
    n1 = pd.Series(distance, films.index).drop(50).nsmallest(15).index
    baskets = ratings[ratings.stars >= 4].groupby("user").film.agg(tuple).tolist()
    rules = apriori(baskets, 50 / len(baskets), 0.6, max_length=2)[1]
    n2 = {film for rule in rules if 50 in rule.lhs + rule.rhs for film in rule.lhs + rule.rhs}
    print(json.dumps([films.loc[film, 1] for film in sorted(n1, key=lambda f: f not in n2)]))


def similaripy_cosine(ratings: str, output: str) -> None:
    import similaripy

    by_user, _, films = matrix(ratings)
    found = similaripy.cosine(by_user.T, k=21, verbose=False).tocoo()
    write(output, films[found.row], films[found.col], found.data)


def implicit_cosine(ratings: str, output: str) -> None:
    from implicit.nearest_neighbours import CosineRecommender

    by_user, _, films = matrix(ratings)
    model = CosineRecommender(K=21)
    model.fit(by_user.astype(float), show_progress=False)
    found = model.similarity.tocoo()
    write(output, films[found.row], films[found.col], found.data)


def implicit_als(ratings: str, output: str) -> None:
    """Ten films for every user, with a confidence of rating / 2.5."""
    import numpy as np
    from implicit.als import AlternatingLeastSquares
    from threadpoolctl import threadpool_limits

    by_user, users, films = matrix(ratings)
    with threadpool_limits(1, "blas"):  # as implicit asks, since it runs threads of its own
        model = AlternatingLeastSquares(factors=64, regularization=20, alpha=0.4, random_state=0)
        model.fit(by_user, show_progress=False)
    lists, scores = model.recommend(np.arange(len(users)), by_user, N=10)
    write(output, users.repeat(10), films[lists.ravel()], scores.ravel())


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
