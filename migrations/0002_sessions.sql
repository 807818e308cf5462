CREATE TABLE `translation_events` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`session_id` text NOT NULL,
	`automation` text NOT NULL
);
--> statement-breakpoint
CREATE TABLE `translation_automation` (
	`session_id` text PRIMARY KEY NOT NULL,
	`state` text NOT NULL,
	`attempts` integer NOT NULL,
	`next_retry_at` integer,
	`reason` text,
	`error` text,
	`job_id` text,
	`basis` text,
	FOREIGN KEY (`session_id`) REFERENCES `sessions`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE INDEX `automation_unfinished` ON `translation_automation` (`session_id`,`next_retry_at`) WHERE "state" in ('pending', 'running', 'retry_wait');--> statement-breakpoint
CREATE INDEX `automation_owned` ON `translation_automation` (`session_id`) WHERE "state" in ('pending', 'running', 'retry_wait', 'blocked');--> statement-breakpoint
CREATE TABLE `track_entries` (
	`turn_id` integer NOT NULL,
	`track_id` integer NOT NULL,
	`revision` integer NOT NULL,
	`origin` text NOT NULL,
	`text` text NOT NULL,
	`model` text,
	PRIMARY KEY(`turn_id`, `track_id`, `revision`),
	FOREIGN KEY (`turn_id`) REFERENCES `turns`(`id`) ON UPDATE no action ON DELETE cascade,
	FOREIGN KEY (`track_id`) REFERENCES `tracks`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE INDEX `entries_by_track` ON `track_entries` (`track_id`);--> statement-breakpoint
CREATE INDEX `entries_rejected` ON `track_entries` (`track_id`,`origin`) WHERE "origin" = 'rejected';--> statement-breakpoint
CREATE TABLE `session_settings` (
	`session_id` text PRIMARY KEY NOT NULL,
	`settings` text NOT NULL,
	FOREIGN KEY (`session_id`) REFERENCES `sessions`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE TABLE `tracks` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`session_id` text NOT NULL,
	`language` text NOT NULL,
	`language_key` text NOT NULL,
	`settled_change` integer DEFAULT 0 NOT NULL,
	FOREIGN KEY (`session_id`) REFERENCES `sessions`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE UNIQUE INDEX `tracks_by_language` ON `tracks` (`session_id`,`language_key`);--> statement-breakpoint
CREATE TABLE `translation_jobs` (
	`sequence` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`id` text NOT NULL,
	`session_id` text NOT NULL,
	`kind` text NOT NULL,
	`status` text NOT NULL,
	`owner` text NOT NULL,
	`language` text,
	`model` text,
	`passes` integer DEFAULT 0 NOT NULL,
	`translated` integer DEFAULT 0 NOT NULL,
	`rejected` integer DEFAULT 0 NOT NULL,
	`error` text,
	`created_at` integer NOT NULL,
	`finished_at` integer,
	FOREIGN KEY (`session_id`) REFERENCES `sessions`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE UNIQUE INDEX `translation_jobs_id_unique` ON `translation_jobs` (`id`);--> statement-breakpoint
CREATE INDEX `translation_jobs_by_session` ON `translation_jobs` (`session_id`);--> statement-breakpoint
CREATE INDEX `translation_jobs_by_status` ON `translation_jobs` (`session_id`,`status`);