// A new digest starts in the browser's time zone, which the server cannot know.

const select = document.querySelector("select[name=time_zone]");
const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
if ([...select.options].some((option) => option.value === zone)) select.value = zone;
