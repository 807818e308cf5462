CREATE SCHEMA "dragoman";
--> statement-breakpoint
CREATE TABLE "dragoman"."checkpoints" (
	"key" text PRIMARY KEY NOT NULL,
	"text" text NOT NULL,
	"saved_at" timestamp with time zone NOT NULL
);
--> statement-breakpoint
CREATE TABLE "dragoman"."leases" (
	"name" text PRIMARY KEY NOT NULL,
	"token" text NOT NULL,
	"owner" text NOT NULL,
	"renewed_at" timestamp with time zone NOT NULL,
	"lifetime_ms" integer NOT NULL
);
--> statement-breakpoint
CREATE TABLE "dragoman"."migrations" (
	"version" integer PRIMARY KEY NOT NULL
);
--> statement-breakpoint
CREATE TABLE "dragoman"."pacing" (
	"key" text PRIMARY KEY NOT NULL,
	"state" text NOT NULL,
	"used_at" timestamp with time zone NOT NULL
);
--> statement-breakpoint
CREATE TABLE "dragoman"."runs" (
	"sequence" bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY (sequence name "dragoman"."runs_sequence_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 9223372036854775807 START WITH 1 CACHE 1),
	"id" text NOT NULL,
	"account" text NOT NULL,
	"project" text NOT NULL,
	"status" text NOT NULL,
	"run" text NOT NULL,
	"last_write" uuid,
	CONSTRAINT "runs_id_unique" UNIQUE("id")
);
--> statement-breakpoint
CREATE INDEX "runs_by_project" ON "dragoman"."runs" USING btree ("account","project","status");