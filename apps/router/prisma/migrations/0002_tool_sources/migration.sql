CREATE TABLE "tool_sources" (
    "id" TEXT NOT NULL,
    "sealed_settings" TEXT NOT NULL,
    "from_config" BOOLEAN NOT NULL DEFAULT false,
    "listing" TEXT NOT NULL DEFAULT '{"tools":[],"skipped":[]}',
    "revision" TEXT NOT NULL,
    "error" TEXT,
    "refreshed_at" TIMESTAMPTZ(3),
    "refresh_at" TIMESTAMPTZ(3) NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "tool_sources_pkey" PRIMARY KEY ("id")
);
