<?php

require 'Illuminate/Translation/autoload.php';
require 'Symfony/Component/Config/autoload.php';
require 'Symfony/Component/Translation/autoload.php';
require 'Symfony/Component/Yaml/autoload.php';

use Illuminate\Filesystem\Filesystem;
use Illuminate\Translation as Laravel;
use Symfony\Component\Translation as Symfony;

// Debian's Laravel is older than its PHP.
error_reporting(E_ALL & ~E_DEPRECATED);

function symfony(string $file, string $locale): Closure
{
    $translator = new Symfony\Translator($locale);
    $translator->addLoader('yaml', new Symfony\Loader\YamlFileLoader());
    $translator->addLoader('xlf', new Symfony\Loader\XliffFileLoader());
    $translator->addResource(pathinfo($file, PATHINFO_EXTENSION), $file, $locale);

    return fn (array $lookup) => $translator->trans($lookup['key'], $lookup['values']);
}

function laravel(string $file, string $locale): Closure
{
    // An array lies in its locale's folder, and its name starts each key.
    $isArray = str_ends_with($file, '.php');
    $prefix = $isArray ? basename($file, '.php') . '.' : '';

    $translator = new Laravel\Translator(new Laravel\FileLoader(new Filesystem(), dirname($file, $isArray ? 2 : 1)), $locale);
    $translator->setFallback($locale);

    return fn (array $lookup) => isset($lookup['count'])
        ? $translator->choice($prefix . $lookup['key'], $lookup['count'], $lookup['values'])
        : $translator->get($prefix . $lookup['key'], $lookup['values']);
}

$loaded = [];
$shown = [];

foreach (json_decode(stream_get_contents(STDIN), true) as $lookup) {
    try {
        $show = $loaded[$lookup['file']] ??= $argv[1]($lookup['file'], strtr($lookup['locale'], '-', '_'));
        $shown[] = ['text' => $show($lookup)];
    } catch (Throwable $error) {
        $shown[] = ['error' => $error->getMessage()];
    }
}

echo json_encode($shown);
