CREATE TABLE `transcription_chunks` (
	`job_id` text NOT NULL,
	`chunk_index` integer NOT NULL,
	`hash` text NOT NULL,
	`samples` integer NOT NULL,
	`text` text,
	`segments` text,
	`work_ms` integer,
	PRIMARY KEY(`job_id`, `chunk_index`),
	FOREIGN KEY (`job_id`) REFERENCES `transcription_jobs`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE TABLE `transcription_jobs` (
	`sequence` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`id` text NOT NULL,
	`recording_id` text NOT NULL,
	`session_id` text NOT NULL,
	`kind` text NOT NULL,
	`generation` integer NOT NULL,
	`first_chunk` integer NOT NULL,
	`end_chunk` integer,
	`stage` text NOT NULL,
	`status` text NOT NULL,
	`reason` text,
	`attempt_id` text,
	`ticket` integer NOT NULL,
	`recoveries` integer DEFAULT 0 NOT NULL,
	`settings` text NOT NULL,
	`identity` text,
	`threads` integer NOT NULL,
	`language` text,
	`donor_id` text,
	`head_version_id` integer,
	`failed_ms` integer DEFAULT 0 NOT NULL,
	`timing_incomplete` integer DEFAULT false NOT NULL,
	`created_at` integer NOT NULL,
	`updated_at` integer NOT NULL,
	FOREIGN KEY (`recording_id`) REFERENCES `recordings`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE UNIQUE INDEX `transcription_jobs_id_unique` ON `transcription_jobs` (`id`);--> statement-breakpoint
CREATE UNIQUE INDEX `jobs_by_range` ON `transcription_jobs` (`recording_id`,`first_chunk`,`generation`);--> statement-breakpoint
CREATE INDEX `jobs_by_status` ON `transcription_jobs` (`status`,`ticket`);--> statement-breakpoint
CREATE INDEX `jobs_by_ticket` ON `transcription_jobs` (`ticket`);--> statement-breakpoint
CREATE TABLE `discarded_audio` (
	`recording_id` text PRIMARY KEY NOT NULL
);
--> statement-breakpoint
CREATE TABLE `recordings` (
	`id` text PRIMARY KEY NOT NULL,
	`session_id` text NOT NULL,
	`position` integer NOT NULL,
	`kind` text NOT NULL,
	`source` text NOT NULL,
	`source_key` text,
	`source_stamp` text,
	`created_at` integer NOT NULL,
	FOREIGN KEY (`session_id`) REFERENCES `sessions`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE INDEX `recordings_in_order` ON `recordings` (`session_id`,`position`);--> statement-breakpoint
CREATE INDEX `recordings_by_source` ON `recordings` (`source_key`);--> statement-breakpoint
CREATE INDEX `recordings_by_stamp` ON `recordings` (`source_stamp`);--> statement-breakpoint
CREATE TABLE `sessions` (
	`id` text PRIMARY KEY NOT NULL,
	`name` text NOT NULL,
	`title` text,
	`tags` text NOT NULL,
	`last_change` integer DEFAULT 0 NOT NULL,
	`created_at` integer NOT NULL,
	`updated_at` integer NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `sessions_name_unique` ON `sessions` (`name`);--> statement-breakpoint
CREATE TABLE `title_queue` (
	`session_id` text PRIMARY KEY NOT NULL,
	`failures` integer DEFAULT 0 NOT NULL,
	`due_at` integer NOT NULL,
	`reason` text,
	FOREIGN KEY (`session_id`) REFERENCES `sessions`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE TABLE `turns` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`session_id` text NOT NULL,
	`position` integer NOT NULL,
	`text` text NOT NULL,
	`revision` integer NOT NULL,
	`change` integer NOT NULL,
	`edited` integer DEFAULT false NOT NULL,
	`speaker` text,
	`language` text,
	`recording_id` text,
	`version_id` integer,
	`segment` integer,
	`start_ms` integer,
	`end_ms` integer,
	`created_at` integer NOT NULL,
	FOREIGN KEY (`session_id`) REFERENCES `sessions`(`id`) ON UPDATE no action ON DELETE cascade,
	FOREIGN KEY (`recording_id`) REFERENCES `recordings`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE INDEX `turns_in_order` ON `turns` (`session_id`,`position`);--> statement-breakpoint
CREATE UNIQUE INDEX `turns_by_change` ON `turns` (`session_id`,`change`);--> statement-breakpoint
CREATE INDEX `turns_by_recording` ON `turns` (`recording_id`,`position`);--> statement-breakpoint
CREATE TABLE `transcript_versions` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`recording_id` text NOT NULL,
	`job_id` text NOT NULL,
	`kind` text NOT NULL,
	`parent_id` integer,
	`first_chunk` integer NOT NULL,
	`language` text,
	`segments` text NOT NULL,
	`created_at` integer NOT NULL,
	FOREIGN KEY (`recording_id`) REFERENCES `recordings`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE INDEX `versions_by_recording` ON `transcript_versions` (`recording_id`,`kind`);--> statement-breakpoint
CREATE UNIQUE INDEX `versions_of_job` ON `transcript_versions` (`job_id`,`kind`);