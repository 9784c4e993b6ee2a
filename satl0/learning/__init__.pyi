from .loop import learn as learn
