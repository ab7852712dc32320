"""The peer pair, run as a script by the Python of its own environment: a path a line in, JSON a line out."""

import json
import sys
import time
from pathlib import Path

_LEAST_SCORE = 0.25  # it finds and reads more at this than at its default of 0.6


def main() -> None:
    import cv2
    import onnxruntime
    import rapidocr
    from platedet import Platedet

    cv2.setNumThreads(1)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    detector = Platedet(sess_options=options)
    weights = Path(rapidocr.__file__).parent / "models" / "PP-OCRv6_rec_small.onnx"
    reader = rapidocr.RapidOCR(
        params={
            "Global.use_det": False,
            "Global.use_cls": False,
            "Global.log_level": "error",
            "Rec.model_path": str(weights),  # or it would download them
            "EngineConfig.onnxruntime.intra_op_num_threads": 1,
            "EngineConfig.onnxruntime.inter_op_num_threads": 1,
        }
    )
    for line in sys.stdin:
        bgr = cv2.imread(json.loads(line))
        if bgr is None:
            sys.exit(f"cannot open {line}")
        rgb = cv2.cvtColor(bgr, cv2.COLOR_BGR2RGB)
        started = time.process_time()
        answers = []
        for left, top, right, bottom in (
            detector.inference(rgb, _LEAST_SCORE, return_types=["boxes"]).get("boxes", {}).get("boxes", [])
        ):
            if right > left and bottom > top:
                read = reader(bgr[top:bottom, left:right])
                box = [int(left), int(top), int(right - left), int(bottom - top)]
                answers.append([box, read.txts[0], float(read.scores[0])] if read.txts else [box, "", 0.0])
        print(json.dumps({"answers": answers, "cpu_ms": 1000 * (time.process_time() - started)}), flush=True)


if __name__ == "__main__":
    main()
