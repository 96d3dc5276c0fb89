"""The named public data sets: their addresses, checksums and terms."""

from fnmatch import fnmatchcase
from pathlib import Path

from msgspec import Struct

from recs_cli.core.errors import unknown_choice
from recs_cli.core.paths import user_folder


class DataSet(Struct, frozen=True):
    name: str
    system: str
    about: str
    urls: tuple[str, ...]  # the publisher's address, then mirrors of the same bytes
    checksum: str  # "sha256:..." or "md5:...", of the download
    needs: tuple[str, ...]  # patterns that a copy's files must each match
    extras: tuple[str, ...]  # patterns of other files that are kept
    terms: str
    citation: str
    may_change: bool = False  # the publisher updates it under the same address

    @property
    def folder(self) -> Path:
        return user_folder("data") / self.name

    @property
    def installed(self) -> bool:
        return all(any(self.folder.glob(pattern)) for pattern in self.needs)

    def keeps(self, file_name: str) -> bool:
        return any(fnmatchcase(file_name, pattern) for pattern in self.needs + self.extras)

    def credit(self) -> list[str]:
        return [f"Terms of {self.name}: {self.terms}", f"Cite: {self.citation}"]


def _movielens(name: str, about: str, checksum: str, needs: str, shareable: bool) -> DataSet:
    sharing = "only under the same terms" if shareable else "only with GroupLens's permission"
    urls = [f"https://files.grouplens.org/datasets/movielens/{name}.zip"]
    if name in ("ml-100k", "ml-1m"):  # the Recommenders project mirrors these, byte for byte
        urls.append(
            f"https://huggingface.co/datasets/Recommenders/MovieLens/resolve/main/{name}.zip"
        )
    return DataSet(
        name,
        "movies",
        about,
        tuple(urls),
        checksum,
        tuple(needs.split()),
        ("README*", "u.genre", "u[1-5].base", "u[1-5].test", "links.csv", "tags.csv", "genome-*"),
        f"for research; commercial use needs GroupLens's permission; redistribute {sharing}.",
        "F. M. Harper and J. A. Konstan, The MovieLens Datasets: History and Context, "
        "ACM TiiS 5(4), 2015.",
        may_change="latest" in name,
    )


_RAW = "https://raw.githubusercontent.com"
_SETS = (
    _movielens(
        "ml-100k",
        "MovieLens, 100,000 ratings (1998)",
        "sha256:50d2a982c66986937beb9ffb3aa76efe955bf3d5c6b761f4e3a7cd717c6a3229",
        "u.data u.item",
        shareable=False,
    ),
    _movielens(
        "ml-latest-small",
        "MovieLens, 100,000 ratings (2018)",
        "sha256:696d65a3dfceac7c45750ad32df2c259311949efec81f0f144fdfb91ebc9e436",
        "ratings.csv movies.csv",
        shareable=True,
    ),
    _movielens(
        "ml-1m",
        "MovieLens, 1 million ratings (2003)",
        "sha256:a6898adb50b9ca05aa231689da44c217cb524e7ebd39d264c56e2832f2c54e20",
        "ratings.dat movies.dat",
        shareable=False,
    ),
    _movielens(
        "ml-25m",
        "MovieLens, 25 million ratings (2019)",
        "sha256:8b21cfb7eb1706b4ec0aac894368d90acf26ebdfb6aced3ebd4ad5bd1eb9c6aa",
        "ratings.csv movies.csv",
        shareable=False,
    ),
    _movielens(
        "ml-32m",
        "MovieLens, 32 million ratings (2023)",
        "md5:d472be332d4daa821edc399621853b57",
        "ratings.csv movies.csv",
        shareable=True,
    ),
    DataSet(
        "flickr",
        "routes",
        "Flickr visits to places in eight cities",
        (
            "https://drive.google.com/uc?export=download&id=1ryshHuWKnBijXJgvaSCv-KsSUhVGhpIJ",
            f"{_RAW}/alkhrzmy/poi-visualization-vdi-tubes-team-15/"
            "73ab832336f679c22a8647ba84c61d0f2f6ef538/data-ijcai15.zip",
        ),
        "sha256:7a5767a0c86e8f2213872c7b4aacc5c62d71b923f011f01a54b1e81024266410",
        ("POI-*.csv", "userVisits-*.csv"),
        (),
        "no licence is stated; the authors ask that their two papers be cited.",
        "K. H. Lim, J. Chan, C. Leckie and S. Karunasekera, Personalized Tour Recommendation based "
        "on User Interests and Points of Interest Visit Durations, IJCAI 2015; and Towards Next "
        "Generation Touring: Personalized Group Tours, ICAPS 2016.",
    ),
    DataSet(
        "passport-index",
        "destinations",
        "Visa rules for 199 passports (2026-02-17)",
        (
            f"{_RAW}/imorte/passport-index-data/"
            "9c59780dd0dbaefcbdfa0134d21cd99d0d547509/passport-index-tidy-iso2.csv",
        ),
        "sha256:d985f861c1d03be9de61a9257c3fbb7b4ef94677b5e3827012cc4d602ab45fcf",
        ("passport-index-tidy-iso2.csv",),
        (),
        "MIT licence.",
        "passportindex.org, as compiled in imorte/passport-index-data, which continues "
        "ilyankou/passport-index-dataset.",
    ),
)
DATA_SETS = {each.name: each for each in _SETS}


def data_set(name: str) -> DataSet:
    if name.lower() not in DATA_SETS:
        raise unknown_choice("data set", name, DATA_SETS)
    return DATA_SETS[name.lower()]
