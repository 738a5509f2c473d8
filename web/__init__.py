"""The local app: routes over the verbs and queries, with the report's templates."""
