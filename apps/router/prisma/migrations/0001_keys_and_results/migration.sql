-- CreateTable
CREATE TABLE "provider_keys" (
    "id" TEXT NOT NULL,
    "organization_id" TEXT NOT NULL,
    "provider" TEXT NOT NULL,
    "sealed_key" TEXT NOT NULL,
    "hint" TEXT NOT NULL,
    "name" TEXT,
    "exclusive" BOOLEAN NOT NULL DEFAULT false,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "provider_keys_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "stored_results" (
    "key" TEXT NOT NULL,
    "body" BYTEA NOT NULL,
    "expires_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "stored_results_pkey" PRIMARY KEY ("key")
);

-- CreateTable
CREATE TABLE "changes" (
    "number" BIGINT NOT NULL,
    "topic" TEXT NOT NULL,

    CONSTRAINT "changes_pkey" PRIMARY KEY ("number")
);

-- CreateIndex
CREATE INDEX "provider_keys_organization_id_idx" ON "provider_keys"("organization_id");

-- CreateIndex
CREATE INDEX "stored_results_expires_at_idx" ON "stored_results"("expires_at");

-- Results are written far more often than read, so compressing them would cost more than it saves.
ALTER TABLE "stored_results" ALTER COLUMN "body" SET STORAGE EXTERNAL, SET (toast_tuple_target = 8160);
