"""The first tables."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

BIG = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
TIME = sa.DateTime(timezone=True)


def _points_at(table: str, column: str, target: str) -> sa.ForeignKeyConstraint:
    return sa.ForeignKeyConstraint(
        [column],
        [f"{target}.id"],
        name=f"fk_{table}_{column}",
        deferrable=True,
        initially="DEFERRED",
    )


def upgrade() -> None:
    op.create_table(
        "article",
        sa.Column("id", BIG, autoincrement=False, nullable=False),
        sa.Column("key", sa.String(), nullable=False),
        sa.Column("revision_id", BIG, nullable=False),
        sa.Column("number", BIG, nullable=False),
        sa.Column("url", sa.String(), nullable=True),
        sa.Column("given_id", sa.String(), nullable=True),
        sa.Column("outlet", sa.String(), nullable=True),
        sa.Column("published_at", TIME, nullable=True),
        sa.Column("fetched_at", TIME, nullable=True),
        sa.Column("first_seen_at", TIME, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_article"),
        sa.UniqueConstraint("key", name="uq_article_key"),
    )
    op.create_index("ix_article_number", "article", ["number"])
    op.create_table(
        "claim",
        sa.Column("id", BIG, autoincrement=False, nullable=False),
        sa.Column("key", sa.String(), nullable=False),
        sa.Column("wording_id", BIG, nullable=False),
        sa.Column("number", BIG, nullable=True),
        sa.Column("tracked", sa.Boolean(), nullable=False),
        sa.Column("tags", sa.JSON(), nullable=False),
        sa.Column("verdict", sa.String(), nullable=True),
        sa.Column("checked_at", TIME, nullable=True),
        sa.Column("since", TIME, nullable=True),
        sa.Column("until", TIME, nullable=True),
        sa.Column("set_at", sa.JSON(), nullable=False),
        sa.Column("created_at", TIME, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_claim"),
        sa.UniqueConstraint("key", name="uq_claim_key"),
    )
    op.create_index("ix_claim_number", "claim", ["number"])
    op.create_table(
        "dead_letter",
        sa.Column("id", BIG, autoincrement=False, nullable=False),
        sa.Column("digest", sa.String(), nullable=False),
        sa.Column("kind", sa.String(), nullable=False),
        sa.Column("origin", sa.String(), nullable=False),
        sa.Column("line", BIG, nullable=True),
        sa.Column("reason", sa.String(), nullable=False),
        sa.Column("created_at", TIME, nullable=False),
        sa.Column("raw", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_dead_letter"),
        sa.UniqueConstraint("digest", name="uq_dead_letter_digest"),
    )
    op.create_table(
        "lease",
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("holder", sa.String(), nullable=True),
        sa.Column("leased_until", TIME, nullable=True),
        sa.Column("finished_at", TIME, nullable=True),
        sa.PrimaryKeyConstraint("name", name="pk_lease"),
    )
    op.create_table(
        "model",
        sa.Column("id", BIG, autoincrement=False, nullable=False),
        sa.Column("version", sa.String(), nullable=False),
        sa.Column("packaged", sa.Boolean(), nullable=False),
        sa.Column("parent_id", BIG, nullable=True),
        sa.Column("figures", sa.JSON(), nullable=False),
        sa.Column("reason", sa.String(), nullable=True),
        sa.Column("created_at", TIME, nullable=False),
        sa.Column("data", sa.LargeBinary(), nullable=False),
        _points_at("model", "parent_id", "model"),
        sa.PrimaryKeyConstraint("id", name="pk_model"),
        sa.UniqueConstraint("version", name="uq_model_version"),
    )
    op.create_table(
        "subscriber",
        sa.Column("id", BIG, autoincrement=False, nullable=False),
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("kind", sa.String(), nullable=False),
        sa.Column("settings", sa.JSON(), nullable=False),
        sa.Column("cursor", BIG, nullable=False),
        sa.Column("failures", sa.Integer(), nullable=False),
        sa.Column("last_error", sa.String(), nullable=True),
        sa.Column("retry_at", TIME, nullable=True),
        sa.Column("created_at", TIME, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_subscriber"),
        sa.UniqueConstraint("name", name="uq_subscriber_name"),
    )
    op.create_table(
        "task",
        sa.Column("id", BIG, autoincrement=False, nullable=False),
        sa.Column("cause", sa.String(), nullable=False),
        sa.Column("live", sa.Boolean(), nullable=False),
        sa.Column("first_claim", BIG, nullable=False),
        sa.Column("last_claim", BIG, nullable=False),
        sa.Column("first_article", BIG, nullable=False),
        sa.Column("last_article", BIG, nullable=False),
        sa.Column("attempts", sa.Integer(), nullable=False),
        sa.Column("holder", sa.String(), nullable=True),
        sa.Column("leased_until", TIME, nullable=True),
        sa.Column("created_at", TIME, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_task"),
    )
    op.create_table(
        "alias",
        sa.Column("id", BIG, autoincrement=False, nullable=False),
        sa.Column("article_id", BIG, nullable=False),
        sa.Column("url", sa.String(), nullable=True),
        sa.Column("url_key", sa.String(), nullable=True),
        sa.Column("source", sa.String(), nullable=True),
        sa.Column("given_id", sa.String(), nullable=True),
        _points_at("alias", "article_id", "article"),
        sa.PrimaryKeyConstraint("id", name="pk_alias"),
    )
    op.create_index("ix_alias_article_id", "alias", ["article_id"])
    op.create_index("ix_alias_given_id", "alias", ["given_id"])
    op.create_index("ix_alias_url_key", "alias", ["url_key"])
    op.create_table(
        "counter",
        sa.Column("id", BIG, autoincrement=False, nullable=False),
        sa.Column("last_id", BIG, nullable=False),
        sa.Column("last_number", BIG, nullable=False),
        sa.Column("last_cursor", BIG, nullable=False),
        sa.Column("model_id", BIG, nullable=True),
        _points_at("counter", "model_id", "model"),
        sa.PrimaryKeyConstraint("id", name="pk_counter"),
    )
    op.create_table(
        "revision",
        sa.Column("id", BIG, autoincrement=False, nullable=False),
        sa.Column("article_id", BIG, nullable=False),
        sa.Column("hash", sa.String(), nullable=False),
        sa.Column("grade", sa.Integer(), nullable=False),
        sa.Column("skip_reason", sa.String(), nullable=True),
        sa.Column("source", sa.String(), nullable=True),
        sa.Column("fetched_at", TIME, nullable=True),
        sa.Column("created_at", TIME, nullable=False),
        sa.Column("signature", sa.LargeBinary(), nullable=False),
        sa.Column("terms", sa.LargeBinary(), nullable=False),
        sa.Column("title", sa.String(), nullable=False),
        sa.Column("text", sa.String(), nullable=False),
        _points_at("revision", "article_id", "article"),
        sa.PrimaryKeyConstraint("id", name="pk_revision"),
        sa.UniqueConstraint("article_id", "hash", name="uq_revision_article_id_hash"),
    )
    op.create_table(
        "tally",
        sa.Column("claim_id", BIG, nullable=False),
        sa.Column("stance", sa.String(), nullable=False),
        sa.Column("articles", BIG, nullable=False),
        sa.Column("unsure", BIG, nullable=False),
        sa.Column("outlets", BIG, nullable=False),
        sa.Column("stories", BIG, nullable=False),
        _points_at("tally", "claim_id", "claim"),
        sa.PrimaryKeyConstraint("claim_id", "stance", name="pk_tally"),
    )
    op.create_table(
        "wording",
        sa.Column("id", BIG, autoincrement=False, nullable=False),
        sa.Column("claim_id", BIG, nullable=False),
        sa.Column("hash", sa.String(), nullable=False),
        sa.Column("text", sa.String(), nullable=False),
        sa.Column("created_at", TIME, nullable=False),
        _points_at("wording", "claim_id", "claim"),
        sa.PrimaryKeyConstraint("id", name="pk_wording"),
    )
    op.create_index("ix_wording_claim_id", "wording", ["claim_id"])
    op.create_table(
        "label",
        sa.Column("id", BIG, autoincrement=False, nullable=False),
        sa.Column("digest", sa.String(), nullable=False),
        sa.Column("claim_key", sa.String(), nullable=False),
        sa.Column("article_key", sa.String(), nullable=True),
        sa.Column("given_id", sa.String(), nullable=True),
        sa.Column("stance", sa.String(), nullable=False),
        sa.Column("reviewer", sa.String(), nullable=True),
        sa.Column("labelled_at", TIME, nullable=True),
        sa.Column("created_at", TIME, nullable=False),
        sa.Column("wording", sa.String(), nullable=True),
        sa.Column("revision", sa.String(), nullable=True),
        sa.Column("claim_id", BIG, nullable=True),
        sa.Column("article_id", BIG, nullable=True),
        sa.Column("revision_id", BIG, nullable=True),
        _points_at("label", "article_id", "article"),
        _points_at("label", "claim_id", "claim"),
        _points_at("label", "revision_id", "revision"),
        sa.PrimaryKeyConstraint("id", name="pk_label"),
        sa.UniqueConstraint("digest", name="uq_label_digest"),
    )
    op.create_index("ix_label_article_id", "label", ["article_id"])
    op.create_index("ix_label_claim_id", "label", ["claim_id"])
    op.create_table(
        "result",
        sa.Column("id", BIG, autoincrement=False, nullable=False),
        sa.Column("wording_id", BIG, nullable=False),
        sa.Column("revision_id", BIG, nullable=False),
        sa.Column("model_id", BIG, nullable=False),
        sa.Column("stance", sa.String(), nullable=False),
        sa.Column("confidence", sa.Float(), nullable=False),
        sa.Column("unsure", sa.Boolean(), nullable=False),
        sa.Column("agree", sa.Float(), nullable=False),
        sa.Column("disagree", sa.Float(), nullable=False),
        sa.Column("discuss", sa.Float(), nullable=False),
        sa.Column("relatedness", sa.Float(), nullable=False),
        sa.Column("spans", sa.JSON(), nullable=False),
        _points_at("result", "model_id", "model"),
        _points_at("result", "revision_id", "revision"),
        _points_at("result", "wording_id", "wording"),
        sa.PrimaryKeyConstraint("id", name="pk_result"),
        sa.UniqueConstraint(
            "revision_id",
            "wording_id",
            "model_id",
            name="uq_result_revision_id_wording_id_model_id",
        ),
    )
    op.create_index("ix_result_wording_id", "result", ["wording_id"])
    op.create_table(
        "feed",
        sa.Column("claim_id", BIG, nullable=False),
        sa.Column("article_id", BIG, nullable=False),
        sa.Column("unsure", sa.Boolean(), nullable=False),
        sa.Column("outlet", sa.String(), nullable=True),
        sa.Column("wording_id", BIG, nullable=False),
        sa.Column("revision_id", BIG, nullable=False),
        sa.Column("result_id", BIG, nullable=True),
        sa.Column("label_id", BIG, nullable=True),
        sa.Column("cursor", BIG, autoincrement=False, nullable=False),
        sa.Column("stance", sa.String(), nullable=True),
        sa.Column("previous_stance", sa.String(), nullable=True),
        sa.Column("cause", sa.String(), nullable=False),
        sa.Column("created_at", TIME, nullable=False),
        _points_at("feed", "article_id", "article"),
        _points_at("feed", "claim_id", "claim"),
        _points_at("feed", "label_id", "label"),
        _points_at("feed", "result_id", "result"),
        _points_at("feed", "revision_id", "revision"),
        _points_at("feed", "wording_id", "wording"),
        sa.PrimaryKeyConstraint("cursor", name="pk_feed"),
    )
    op.create_index("ix_feed_claim_id_cursor", "feed", ["claim_id", "cursor"])
    op.create_table(
        "vote",
        sa.Column("claim_id", BIG, nullable=False),
        sa.Column("article_id", BIG, nullable=False),
        sa.Column("unsure", sa.Boolean(), nullable=False),
        sa.Column("outlet", sa.String(), nullable=True),
        sa.Column("wording_id", BIG, nullable=False),
        sa.Column("revision_id", BIG, nullable=False),
        sa.Column("result_id", BIG, nullable=True),
        sa.Column("label_id", BIG, nullable=True),
        sa.Column("id", BIG, autoincrement=False, nullable=False),
        sa.Column("stance", sa.String(), nullable=False),
        sa.Column("story", BIG, nullable=True),
        _points_at("vote", "article_id", "article"),
        _points_at("vote", "claim_id", "claim"),
        _points_at("vote", "label_id", "label"),
        _points_at("vote", "result_id", "result"),
        _points_at("vote", "revision_id", "revision"),
        _points_at("vote", "wording_id", "wording"),
        sa.PrimaryKeyConstraint("id", name="pk_vote"),
        sa.UniqueConstraint("article_id", "claim_id", name="uq_vote_article_id_claim_id"),
    )
    op.create_index("ix_vote_claim_id", "vote", ["claim_id"])
    op.create_index("ix_vote_story", "vote", ["story"])
    op.create_table(
        "band",
        sa.Column("key", BIG, autoincrement=False, nullable=False),
        sa.Column("vote_id", BIG, nullable=False),
        _points_at("band", "vote_id", "vote"),
        sa.PrimaryKeyConstraint("key", "vote_id", name="pk_band"),
    )
    op.create_index("ix_band_vote_id", "band", ["vote_id"])

    op.execute("INSERT INTO counter (id, last_id, last_number, last_cursor) VALUES (1, 0, 0, 0)")
