ALTER TABLE `transcription_jobs` ADD `waiting` text;--> statement-breakpoint
ALTER TABLE `transcription_jobs` ADD `may_download` integer DEFAULT false NOT NULL;