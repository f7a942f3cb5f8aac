repo:
  namespace: ordo
