ALTER TABLE `track_entries` ADD `sentence` text;--> statement-breakpoint
ALTER TABLE `transcription_chunks` ADD `skipped` integer DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE `turns` ADD `words` text;