CREATE TYPE "meter_kind" AS ENUM ('key', 'app', 'member', 'project');

CREATE TYPE "limit_reset" AS ENUM ('daily', 'weekly', 'monthly');

CREATE TYPE "call_status" AS ENUM ('completed', 'failed', 'cancelled');

CREATE TYPE "credit_kind" AS ENUM ('grant', 'purchase', 'refund', 'dispute');

CREATE TYPE "purchase_status" AS ENUM ('pending', 'paid', 'failed', 'expired');

CREATE TYPE "payment_fact_kind" AS ENUM ('refunded_so_far', 'refund_failed', 'dispute_opened', 'dispute_won');

CREATE TABLE "accounts" (
    "organization_id" TEXT COLLATE "C" NOT NULL,
    "version" BIGINT NOT NULL DEFAULT 0,
    "plan" TEXT NOT NULL DEFAULT 'free',
    "byok_allowance" BIGINT,
    "monthly_budget" BIGINT,
    "max_calls_in_flight" INTEGER,
    "low_balance_threshold" BIGINT NOT NULL DEFAULT 1000000000,
    "credited" BIGINT NOT NULL DEFAULT 0,
    "reversed" BIGINT NOT NULL DEFAULT 0,
    "day" INTEGER NOT NULL DEFAULT 0,
    "charged_day" BIGINT NOT NULL DEFAULT 0,
    "charged_month" BIGINT NOT NULL DEFAULT 0,
    "charged_total" BIGINT NOT NULL DEFAULT 0,
    "byok_month" BIGINT NOT NULL DEFAULT 0,
    "loss_day" BIGINT NOT NULL DEFAULT 0,
    "held" BIGINT NOT NULL DEFAULT 0,
    "allowance_used" BIGINT NOT NULL DEFAULT 0,
    "allowance_held" BIGINT NOT NULL DEFAULT 0,
    "calls_in_flight" INTEGER NOT NULL DEFAULT 0,
    "last_notice" TEXT,

    CONSTRAINT "accounts_pkey" PRIMARY KEY ("organization_id")
) WITH (fillfactor = 50);

CREATE TABLE "meters" (
    "organization_id" TEXT COLLATE "C" NOT NULL,
    "kind" "meter_kind" NOT NULL,
    "id" TEXT COLLATE "C" NOT NULL,
    "day" INTEGER NOT NULL,
    "charged_day" BIGINT NOT NULL,
    "charged_week" BIGINT NOT NULL,
    "charged_month" BIGINT NOT NULL,
    "charged_total" BIGINT NOT NULL,
    "byok_day" BIGINT NOT NULL,
    "byok_week" BIGINT NOT NULL,
    "byok_month" BIGINT NOT NULL,
    "byok_total" BIGINT NOT NULL,
    "held" BIGINT NOT NULL,
    "byok_held" BIGINT NOT NULL,
    "minute_start_ms" DOUBLE PRECISION NOT NULL,
    "minute_calls" INTEGER NOT NULL,
    "limit_amount" BIGINT,
    "limit_reset" "limit_reset",
    "limit_includes_byok" BOOLEAN NOT NULL,
    "last_notice" TEXT,

    CONSTRAINT "meters_pkey" PRIMARY KEY ("organization_id","kind","id")
) WITH (fillfactor = 50);

CREATE TABLE "holds" (
    "id" TEXT COLLATE "C" NOT NULL,
    "organization_id" TEXT NOT NULL,
    "project_id" TEXT NOT NULL,
    "spender_kind" "meter_kind" NOT NULL,
    "spender_id" TEXT NOT NULL,
    "user_id" TEXT,
    "tool" TEXT NOT NULL,
    "source" TEXT,
    "step" INTEGER NOT NULL,
    "deadline_ms" DOUBLE PRECISION NOT NULL,
    "is_job" BOOLEAN NOT NULL,
    "is_byok" BOOLEAN NOT NULL,
    "cap" BIGINT NOT NULL,
    "amount" BIGINT NOT NULL,
    "allowance" BIGINT NOT NULL,
    "claim_id" TEXT,
    "unsafe_to_repeat" BOOLEAN NOT NULL,

    CONSTRAINT "holds_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "claims" (
    "id" TEXT COLLATE "C" NOT NULL,
    "generation_id" TEXT NOT NULL,
    "fingerprint" TEXT NOT NULL,
    "expires_ms" DOUBLE PRECISION NOT NULL,

    CONSTRAINT "claims_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "entries" (
    "id" TEXT COLLATE "C" NOT NULL,
    "organization_id" TEXT COLLATE "C" NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL,
    "held" BIGINT NOT NULL,
    "cost" BIGINT NOT NULL,
    "charged" BIGINT NOT NULL,
    "provider_cost" BIGINT NOT NULL,
    "loss" BIGINT NOT NULL,
    "latency_ms" INTEGER NOT NULL,
    "status" "call_status" NOT NULL,
    "spender_kind" "meter_kind" NOT NULL,
    "is_byok" BOOLEAN NOT NULL,
    "cached" BOOLEAN NOT NULL,
    "expired" BOOLEAN NOT NULL,
    "project_id" TEXT COLLATE "C" NOT NULL,
    "spender_id" TEXT NOT NULL,
    "user_id" TEXT,
    "tool" TEXT NOT NULL,
    "source" TEXT,
    "provider" TEXT,
    "served_by" TEXT,
    "error" TEXT,
    "attempts" TEXT NOT NULL,
    "arguments" TEXT,

    CONSTRAINT "entries_pkey" PRIMARY KEY ("organization_id","id")
) PARTITION BY RANGE ("id");

CREATE TABLE "daily_totals" (
    "organization_id" TEXT COLLATE "C" NOT NULL,
    "day" DATE NOT NULL,
    "project_id" TEXT COLLATE "C" NOT NULL,
    "spender_kind" "meter_kind" NOT NULL,
    "spender_id" TEXT COLLATE "C" NOT NULL,
    "user_id" TEXT COLLATE "C" NOT NULL,
    "tool" TEXT COLLATE "C" NOT NULL,
    "upstream" TEXT COLLATE "C" NOT NULL,
    "is_byok" BOOLEAN NOT NULL,
    "source" TEXT COLLATE "C" NOT NULL,
    "calls" BIGINT NOT NULL,
    "errors" BIGINT NOT NULL,
    "cost" BIGINT NOT NULL,
    "charged" BIGINT NOT NULL,
    "provider_cost" BIGINT NOT NULL,
    "loss" BIGINT NOT NULL,
    "first_id" TEXT COLLATE "C" NOT NULL,
    "last_id" TEXT COLLATE "C" NOT NULL,

    CONSTRAINT "daily_totals_pkey" PRIMARY KEY ("organization_id","day","project_id","spender_kind","spender_id","user_id","tool","upstream","is_byok","source")
) WITH (fillfactor = 80);

CREATE TABLE "credit_entries" (
    "id" TEXT NOT NULL,
    "organization_id" TEXT NOT NULL,
    "account_version" BIGINT NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL,
    "kind" "credit_kind" NOT NULL,
    "amount" BIGINT NOT NULL,
    "balance" BIGINT NOT NULL,
    "reason" TEXT,

    CONSTRAINT "credit_entries_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "purchases" (
    "id" TEXT NOT NULL,
    "organization_id" TEXT NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL,
    "amount" BIGINT NOT NULL,
    "status" "purchase_status" NOT NULL DEFAULT 'pending',
    "refunded" BIGINT NOT NULL DEFAULT 0,
    "disputed" BIGINT NOT NULL DEFAULT 0,
    "session_id" TEXT NOT NULL,
    "checkout_url" TEXT,
    "payment_intent" TEXT,

    CONSTRAINT "purchases_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "payment_facts" (
    "payment_intent" TEXT NOT NULL,
    "kind" "payment_fact_kind" NOT NULL,
    "object_id" TEXT NOT NULL,
    "amount" BIGINT NOT NULL,
    "at_ms" DOUBLE PRECISION NOT NULL,

    CONSTRAINT "payment_facts_pkey" PRIMARY KEY ("payment_intent","kind","object_id")
);

CREATE TABLE "notices" (
    "id" TEXT NOT NULL,
    "organization_id" TEXT NOT NULL,
    "created_ms" DOUBLE PRECISION NOT NULL,
    "send_at_ms" DOUBLE PRECISION,
    "percent" INTEGER,
    "meter_kind" "meter_kind",
    "meter_id" TEXT,
    "line" BIGINT NOT NULL,
    "amount" BIGINT NOT NULL,
    "resets_ms" DOUBLE PRECISION,

    CONSTRAINT "notices_pkey" PRIMARY KEY ("id")
);

CREATE INDEX "claims_expires_ms_idx" ON "claims"("expires_ms");

CREATE INDEX "entries_project_id_id_idx" ON "entries"("project_id", "id");

CREATE UNIQUE INDEX "credit_entries_organization_id_account_version_key" ON "credit_entries"("organization_id", "account_version");

CREATE UNIQUE INDEX "purchases_session_id_key" ON "purchases"("session_id");

CREATE UNIQUE INDEX "purchases_payment_intent_key" ON "purchases"("payment_intent");

CREATE INDEX "purchases_organization_id_created_at_idx" ON "purchases"("organization_id", "created_at");

-- The invariants, which the code checks first. Refunds and disputes are left out of the first one, because
-- they alone may take a balance below zero.
ALTER TABLE accounts ADD CONSTRAINT accounts_never_overdrawn CHECK (charged_total + held <= credited),
  ADD CONSTRAINT accounts_not_negative CHECK (least(reversed, charged_total, held, allowance_held, calls_in_flight) >= 0);
ALTER TABLE meters ADD CONSTRAINT meters_not_negative CHECK (least(held, byok_held) >= 0);
ALTER TABLE holds ADD CONSTRAINT holds_not_negative CHECK (least(cap, amount, allowance) >= 0);
ALTER TABLE entries ADD CONSTRAINT entries_within_hold CHECK (least(cost, charged, loss) >= 0 AND charged <= held);
ALTER TABLE credit_entries ADD CONSTRAINT credit_entries_add CHECK (amount > 0 OR kind IN ('refund', 'dispute'));
ALTER TABLE purchases ADD CONSTRAINT purchases_reversed_once CHECK (least(refunded, disputed) >= 0 AND refunded + disputed <= amount);

CREATE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  RAISE EXCEPTION '% is append-only', TG_TABLE_NAME;
END $$;
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE ON entries FOR EACH ROW EXECUTE FUNCTION refuse_change();
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE ON credit_entries FOR EACH ROW EXECUTE FUNCTION refuse_change();

-- Writes what the ledger decided, and decides nothing. It writes nothing and returns false if an account is not
-- at the version that was read, or if a generation that was taken to be new is not. Each JSON argument is a list
-- of rows, or null. The settings keep its plans on the indexes, however small a table was when they were made.
CREATE FUNCTION write_drafts(
  account_ids text[], account_versions bigint[], assumed_new_in text[], assumed_new text[],
  changed_accounts json, changed_meters json, ended_holds text[], new_holds json,
  freed_claims json, new_claims json, new_entries json, new_notices json
) RETURNS boolean LANGUAGE plpgsql
SET plan_cache_mode = force_generic_plan SET jit = off SET enable_seqscan = off SET enable_bitmapscan = off
SET enable_hashjoin = off SET enable_mergejoin = off SET enable_memoize = off
AS $$
BEGIN
  IF cardinality(account_ids) <> (
    SELECT count(*) FROM (
      SELECT FROM unnest(account_ids, account_versions) AS seen (organization_id, version)
      JOIN accounts USING (organization_id, version) ORDER BY accounts.organization_id FOR UPDATE OF accounts
    ) AS locked
  ) THEN
    RETURN false;
  END IF;

  IF assumed_new <> '{}' THEN
    IF EXISTS (SELECT FROM holds WHERE id = ANY (assumed_new)) OR EXISTS (
      SELECT FROM unnest(assumed_new_in, assumed_new) AS assumed (organization_id, id),
        LATERAL (SELECT FROM entries WHERE organization_id = assumed.organization_id AND id = assumed.id OFFSET 0) AS entry
    ) THEN
      RETURN false;
    END IF;
  END IF;

  UPDATE accounts SET version = accounts.version + 1,
    day = changed.day, charged_day = changed.charged_day, charged_month = changed.charged_month,
    charged_total = changed.charged_total, byok_month = changed.byok_month, loss_day = changed.loss_day,
    held = changed.held, allowance_used = changed.allowance_used, allowance_held = changed.allowance_held,
    calls_in_flight = changed.calls_in_flight, last_notice = changed.last_notice
  FROM json_populate_recordset(NULL::accounts, changed_accounts) AS changed
  WHERE accounts.organization_id = changed.organization_id;

  INSERT INTO meters SELECT * FROM json_populate_recordset(NULL::meters, changed_meters)
  ON CONFLICT (organization_id, kind, id) DO UPDATE SET
    day = excluded.day, charged_day = excluded.charged_day, charged_week = excluded.charged_week,
    charged_month = excluded.charged_month, charged_total = excluded.charged_total,
    byok_day = excluded.byok_day, byok_week = excluded.byok_week, byok_month = excluded.byok_month,
    byok_total = excluded.byok_total, held = excluded.held, byok_held = excluded.byok_held,
    minute_start_ms = excluded.minute_start_ms, minute_calls = excluded.minute_calls,
    limit_amount = excluded.limit_amount, limit_reset = excluded.limit_reset,
    limit_includes_byok = excluded.limit_includes_byok, last_notice = excluded.last_notice;

  IF ended_holds <> '{}' THEN
    DELETE FROM holds WHERE id = ANY (ended_holds);
  END IF;
  IF new_holds IS NOT NULL THEN
    INSERT INTO holds SELECT * FROM json_populate_recordset(NULL::holds, new_holds);
  END IF;

  IF freed_claims IS NOT NULL THEN
    DELETE FROM claims USING json_populate_recordset(NULL::claims, freed_claims) AS freed
    WHERE claims.id = freed.id AND claims.generation_id = freed.generation_id;
  END IF;
  IF new_claims IS NOT NULL THEN
    INSERT INTO claims SELECT * FROM json_populate_recordset(NULL::claims, new_claims)
    ON CONFLICT (id) DO UPDATE SET
      generation_id = excluded.generation_id, fingerprint = excluded.fingerprint, expires_ms = excluded.expires_ms;
  END IF;

  IF new_entries IS NOT NULL THEN
    WITH added AS (
      INSERT INTO entries SELECT * FROM json_populate_recordset(NULL::entries, new_entries) RETURNING *
    )
    INSERT INTO daily_totals AS total
    SELECT organization_id, created_at::date, project_id, spender_kind, spender_id, coalesce(user_id, ''), tool,
      coalesce(served_by, provider, ''), is_byok, coalesce(source, ''),
      count(*), count(*) FILTER (WHERE status = 'failed'), sum(cost), sum(charged), sum(provider_cost), sum(loss),
      min(id), max(id)
    FROM added GROUP BY 1, 2, 3, 4, 5, 6, 7, 8, 9, 10
    ON CONFLICT ON CONSTRAINT daily_totals_pkey DO UPDATE SET
      calls = total.calls + excluded.calls, errors = total.errors + excluded.errors,
      cost = total.cost + excluded.cost, charged = total.charged + excluded.charged,
      provider_cost = total.provider_cost + excluded.provider_cost, loss = total.loss + excluded.loss,
      first_id = least(total.first_id, excluded.first_id), last_id = greatest(total.last_id, excluded.last_id);
  END IF;

  IF new_notices IS NOT NULL THEN
    INSERT INTO notices SELECT * FROM json_populate_recordset(NULL::notices, new_notices) ON CONFLICT DO NOTHING;
  END IF;
  RETURN true;
END $$;
