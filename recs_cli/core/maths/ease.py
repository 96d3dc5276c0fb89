"""EASE: a linear item-to-item model with a closed form.

Steck, "Embarrassingly Shallow Autoencoders for Sparse Data" (2019).
"""

import numpy as np


def ease_weights(gram: np.ndarray, regularisation: float | np.ndarray) -> np.ndarray:
    """The weights B that best rebuild each column of X from the others, given gram = X'X.

    `history @ B` scores every item. The ridge penalty is positive: one number, or one an item.
    The result has the Gram matrix's float type, and a zero diagonal.
    """
    from scipy.linalg import get_lapack_funcs

    penalised = np.array(gram, dtype=np.result_type(gram, np.float32), order="C")
    penalised[np.diag_indices_from(penalised)] += regularisation
    # A Cholesky inverse in place takes a third of the work of a general one, and no more memory.
    factor, invert = get_lapack_funcs(("potrf", "potri"), (penalised,))
    upper, failed = factor(penalised.T, overwrite_a=True)
    if failed:
        raise np.linalg.LinAlgError("the regularisation is too small for this Gram matrix")
    weights = invert(upper, overwrite_c=True)[0].T
    diagonal = weights.diagonal().copy()
    weights += weights.T
    weights /= -diagonal
    np.fill_diagonal(weights, 0)
    return weights
