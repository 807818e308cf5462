CREATE TABLE `transcription_drafts` (
	`owner_id` text NOT NULL,
	`key` text NOT NULL,
	`text` text NOT NULL,
	PRIMARY KEY(`owner_id`, `key`)
);
