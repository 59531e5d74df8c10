from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.http import require_POST

from apps.grading.graders.abc import performance, reading


@require_POST
def midi(request: HttpRequest) -> HttpResponse:
    """The posted answer as a MIDI file. It reads nothing stored, so anyone who is signed in may ask."""
    score = reading.read(request.POST.get("answer", ""))
    if reason := performance.refusal(score):
        return JsonResponse({"error": reason}, status=400)
    return HttpResponse(performance.as_midi(score), content_type="audio/midi")
