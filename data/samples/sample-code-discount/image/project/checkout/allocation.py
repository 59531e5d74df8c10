def allocate(amount, weights):
    """把金额按权重分成若干份。"""
    total = sum(weights)
    return [round(amount * weight / total) for weight in weights]
