"""BLEU-4, ROUGE-L, CIDEr and exact match, with intervals. Nothing here needs torch."""
